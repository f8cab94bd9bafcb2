"""From one input file to its documents, streamed through any nesting of containers."""

from spanmill.archive.containers.arrow import dataset_items
from spanmill.archive.containers.rows import row_items
from spanmill.archive.containers.walk import unpack

__all__ = ["dataset_items", "row_items", "unpack"]
