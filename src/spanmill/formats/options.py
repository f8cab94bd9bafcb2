"""What a caller may tell a reader. With none of it, a reader works the layout out from the file."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal

import numpy as np
import pyarrow as pa

from spanmill.errors import SpanmillError
from spanmill.formats.repairs import Repair
from spanmill.spans import Ints

Unit = Literal["code-points", "utf-16", "crlf", "utf-16-crlf"]
CHOOSE_COLUMN = "--tag-column (`tag_column` in Python and params.yaml)"

# Columns that a table has beside those of `SCHEMA`, where some row needs them.
SPLIT, RUNNING_TEXT, PARTIAL = "split", "running_text", "partial"


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    tag_column: int | str | None = None  # a key, or a column counted from 1; -1 is the last
    offsets: Unit | None = None  # what the offsets of spans count
    assume_complete: bool = False  # keep records that may be only partly labelled

    whole_records: bool = False  # do not cut running text into sentences
    mark_partial: bool = False  # keep partly labelled records that have spans, and say so in `PARTIAL`
    predictions: bool = False  # a tagger's output, which must not lose a record or a span
    last_tags: bool = False  # of several columns of tags, take the last and not all as levels
    both_sides: bool = False  # the file must hold gold and predictions; `predictions` says which to read
    repair: Repair = "conlleval"
    scheme: str | None = None

    @property
    def trusting(self) -> bool:
        """Whether a word without a label is known to be no entity."""
        return self.assume_complete or self.predictions


@dataclass(frozen=True)
class Source:
    """A file to read. Messages use `path`; tables get `name`, which is the same on every machine."""

    path: Path
    name: str

    @staticmethod
    @lru_cache(maxsize=1)
    def named(name: str) -> "Source":
        return Source(Path(name), name)

    def columns(self, lines: Ints | list[int]) -> dict[str, pa.Array]:
        return {"source": pa.repeat(self.name, len(lines)), "line": pa.array(np.asarray(lines, np.int32))}

    def error(self, line: int, cause: str) -> SpanmillError:
        return SpanmillError(f"{self.path}:{line}: {cause}")
