"""What a caller may tell a reader. With none of it, a reader works the layout out from the file."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pyarrow as pa

from spanmill.errors import SpanmillError
from spanmill.ledger import ENTRY, ILLEGAL_TAGS, Ledger
from spanmill.schemes import Repair, Tags, decode, is_tag, split_tag
from spanmill.spans import Ints
from spanmill.tables import Examples

Unit = Literal["code-points", "utf-16", "crlf", "utf-16-crlf"]


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    tag_column: int | str | None = None  # a key, or a column counted from 1; -1 is the last
    offsets: Unit | None = None  # what the offsets of spans count
    assume_complete: bool = False  # keep records that may be only partly labelled
    last_tags: bool = False  # of several columns of tags, take the last and not all as levels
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
    illegal, count = decoded.illegal, len(decoded.illegal)
    entries = [
        pa.repeat("repaired" if options.repair == "conlleval" else "rejected", count),
        pa.repeat(ILLEGAL_TAGS, count),
        *(columns[name].take(illegal.sentences) for name in ("source", "line")),
        words.take(illegal.starts),
        np.ones(count, np.int32),
    ]
    ledger = Ledger.of(len(decoded.spans), pa.table(entries, schema=ENTRY))
    return Examples.build(words, decoded.spans, ledger, decoded.scheme, **columns)


def refuse_slips(tags: Tags, place_of_token: Callable[[int], str]) -> None:
    """Among tags with prefixes, one without is a slip, such as 0 for O, and not a type."""
    counts = np.bincount(tags.codes, minlength=len(tags.names))
    bare = [code for code, name in enumerate(tags.names) if not is_tag(name)]
    prefixed = [code for code, name in enumerate(tags.names) if split_tag(name)[0]]
    if 0 < counts[bare].sum() < 10 * counts[prefixed].sum():
        first = int(np.isin(tags.codes, bare).argmax())
        raise SpanmillError(
            f"{place_of_token(first)}: {tags.names[tags.codes[first]]!r} is not a tag. "
            f"Expected O, or one like {tags.names[prefixed[0]]}."
        )
