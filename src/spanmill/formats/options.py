"""What a caller may tell a reader. With none of it, a reader works the layout out from the file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from spanmill.schemes import Repair, Tags, decode
from spanmill.spans import Ints
from spanmill.tables import Examples


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    tag_column: int | str | None = None  # a key, or a column counted from 1; -1 is the last
    repair: Repair = "conlleval"
    scheme: str | None = None


@dataclass(frozen=True)
class Source:
    """A file to read. Messages use `path`; tables get `name`, which is the same on every machine."""

    path: Path
    name: str

    def columns(self, lines: Ints | list[int]) -> dict[str, pa.Array]:
        return {"source": pa.repeat(self.name, len(lines)), "line": pa.array(np.asarray(lines, np.int32))}


def from_tags(words: pa.Array, tags: Tags, options: ReadOptions, **columns: Any) -> Examples:
    decoded = decode(tags, repair=options.repair, scheme=options.scheme)
    return Examples.build(words, decoded.spans, {"illegal tags": decoded.repairs}, decoded.scheme, **columns)
