"""The two tables of a tagged archive. Each shard is one file of the same name in either folder."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

import pyarrow as pa

from spanmill.errors import SpanmillError
from spanmill.files import read_json

FORMAT_VERSION = 1
MANIFEST = "archive.json"
SOURCES = "sources"  # a folder with one table of SOURCE_FILES

SOURCE_FILES = pa.schema([("file", pa.string()), ("sha256", pa.string())])

DOCUMENTS = pa.schema(
    [
        ("doc_id", pa.string()),
        ("source", pa.string()),
        ("file", pa.string()),  # the part of `source` that is a file
        ("sha256", pa.string()),  # of the document's own bytes; null if they could not be read
        ("kind", pa.string()),
        ("status", pa.string()),
        ("reason", pa.string()),
        ("retry", pa.bool_()),
        ("text", pa.large_string()),
        ("page_starts", pa.list_(pa.int64())),
        ("words", pa.int64()),
        ("entities", pa.int64()),
        ("extractor", pa.string()),
        ("model", pa.string()),  # a digest
        ("backend", pa.string()),
    ]
)
ENTITIES = pa.schema(
    [
        ("entity_id", pa.string()),
        ("doc_id", pa.string()),
        ("source", pa.string()),
        ("page", pa.int32()),  # from 1; null where the format has no pages
        ("start", pa.int64()),
        ("end", pa.int64()),
        ("text", pa.string()),
        ("label", pa.string()),
        ("score", pa.float32()),
        ("tier", pa.string()),  # of a cascade, student or teacher; or the rule that found it
    ]
)
Table = Literal["entities", "documents"]
SCHEMAS: dict[Table, pa.Schema] = {"entities": ENTITIES, "documents": DOCUMENTS}  # in the order of a commit


def read_manifest(folder: Path) -> dict[str, Any]:
    content = read_json(folder / MANIFEST) if (folder / MANIFEST).is_file() else None
    if not isinstance(content, dict) or not isinstance(content.get("format_version"), int):
        raise SpanmillError(f"{folder}: no tagged documents here. Name the --out folder of `spanmill tag`.")
    if content["format_version"] > FORMAT_VERSION:
        raise SpanmillError(f"{folder}: written by a newer spanmill. Upgrade to read it.")
    return content


def shard_names(folder: Path) -> list[str]:
    """The whole shards of an archive, oldest first. A shard's documents are written last."""
    read_manifest(folder)
    return sorted(path.name for path in (folder / "documents").glob("*.parquet"))


def source_tables(names: Iterable[str]) -> list[str]:
    """Those among the names of an archive's files."""
    return [name for name in names if name.startswith(f"{SOURCES}/")]
