"""The lines of a one-token-a-line file, and the sentences and documents that they form."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spanmill.errors import SpanmillError
from spanmill.formats.options import Source
from spanmill.spans import Ints, Mask

_DOCUMENT = re.compile(r"###(?P<a>\w+:\S+)$|# ?newdoc(?: id = (?P<b>.+))?$|#begin document (?P<c>.+)")
_COMMENT = r"^#(\s|#|$|begin |end |\S+\s*=)"


def as_mask(array: pa.Array) -> Mask:
    return array.to_numpy(zero_copy_only=False)


def with_newlines(text: str) -> str:
    """A file that was written through two layers of Windows has two CRs before each LF."""
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    return enumerate((line[0] for line in re.finditer("(?m)^.*", with_newlines(text))), 1)


@dataclass(frozen=True, eq=False)
class Cells:
    """Lines split into cells. Line `i` has the cells from `offsets[i]` to `offsets[i + 1]`."""

    values: pa.Array
    offsets: Ints

    @classmethod
    def of(cls, lists: pa.ListArray) -> Self:
        return cls(lists.values, lists.offsets.to_numpy())

    @cached_property
    def widths(self) -> Ints:
        return np.diff(self.offsets)

    def column(self, rows: Ints, index: int) -> pa.Array:
        return self.values.take(self.offsets[rows] + index)


class Lines:
    def __init__(self, source: Source, text: str) -> None:
        self.source = source
        self.data = pa.py_buffer(with_newlines(text).encode())
        ends = np.flatnonzero(np.frombuffer(self.data, np.uint8) == ord("\n"))
        offsets = pa.py_buffer(np.concatenate([[0], ends, [len(self.data)]], dtype=np.int32))
        self.text = pc.ascii_trim_whitespace(pa.StringArray.from_buffers(len(ends) + 1, offsets, self.data))
        self.blank = pc.binary_length(self.text).to_numpy() == 0
        self.docstart = as_mask(pc.starts_with(self.text, "-DOCSTART-"))
        # These are comments unless they have a tag in the right place: `# O` is a token.
        self.hashed = as_mask(pc.starts_with(self.text, "#"))
        self.hashed[self.hashed] = as_mask(pc.match_substring_regex(self.text.filter(self.hashed), _COMMENT))
        self.plain = ~(self.blank | self.docstart | self.hashed)

    def split_at_spaces(self) -> Cells:
        return Cells.of(pc.ascii_split_whitespace(self.text))

    def split_at_tabs(self) -> Cells:
        cells = Cells.of(pc.split_pattern(self.text, "\t"))
        return Cells(pc.ascii_trim_whitespace(cells.values), cells.offsets)

    def error(self, row: int, cause: str) -> SpanmillError:
        return self.source.error(row + 1, cause)

    def group(self, is_token: Mask) -> tuple[Ints, dict[str, Any]]:
        """The sentence bounds of the token lines, and each sentence's document, file and line."""
        documents = self._documents(np.flatnonzero(self.hashed & ~is_token))
        rows = np.flatnonzero(is_token)
        breaks = np.concatenate([[0], np.flatnonzero(self.blank), np.fromiter(documents, np.int64)])
        firsts = np.unique(np.searchsorted(rows, breaks[breaks <= rows[-1]]))
        names = pa.array([None, *documents.values()], pa.string())
        doc_ids = names.take(np.searchsorted(list(documents), rows[firsts]))
        return np.append(firsts, len(rows)), {"doc_id": doc_ids, **self.source.columns(rows[firsts] + 1)}

    def _documents(self, comments: Ints) -> dict[int, str]:
        """The id of the document that each marker line opens."""
        ids: dict[int, str | None] = dict.fromkeys(np.flatnonzero(self.docstart).tolist())
        for row, line in zip(comments.tolist(), self.text.take(comments).to_pylist()):
            if marker := _DOCUMENT.match(line):
                ids[row] = marker["a"] or marker["b"] or marker["c"]
        return {row: ids[row] or f"{self.source.name}#{n}" for n, row in enumerate(sorted(ids), 1)}
