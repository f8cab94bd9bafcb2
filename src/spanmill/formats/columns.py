"""Column files: one token a line with its tag, and a blank line after each sentence."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spanmill.errors import SpanmillError
from spanmill.formats.layout import TITLE_ROWS, find_header, find_tag_columns, find_token_column, role_of
from spanmill.formats.lines import Cells, Lines, as_mask
from spanmill.formats.options import ReadOptions, Source
from spanmill.formats.sides import side_column
from spanmill.formats.tagged import from_tags, refuse_slips
from spanmill.schemes import Tags, is_tag
from spanmill.spans import Ints, Mask
from spanmill.tables import Examples

_SAMPLE_ROWS = 1000


def read_columns(source: Source, text: str, options: ReadOptions) -> Examples:
    lines = Lines(source, text)
    header = find_header([line.split() for line in lines.text[:TITLE_ROWS].to_pylist()])
    lines.plain[: header or 0] = False  # titles
    cells, width = _split(lines)
    heading = _heading(lines, cells)
    is_token = lines.plain & ~heading
    rows = np.flatnonzero(is_token)
    sample = [cells.column(rows[:: 1 + len(rows) // _SAMPLE_ROWS], i).to_pylist() for i in range(width)]
    chosen = options.tag_column
    names = [cells.column(np.flatnonzero(heading), i).to_pylist() for i in range(width)]
    if (side := side_column(sample, list(map("".join, names)), source, options)) is not None:
        tag_columns = [side]
    elif chosen is None:
        tag_columns = find_tag_columns(sample, source.path, only_last=options.last_tags)
    else:
        tag_columns = [_index(chosen, width, source)]

    is_token[_hashed_tokens(lines, cells, width, rows, tag_columns[0])] = True
    rows = np.flatnonzero(is_token)
    bounds, columns = lines.group(is_token)
    words = _without_language_prefix(cells.column(rows, find_token_column(sample, tag_columns)))
    levels = [Tags.from_arrow(cells.column(rows, index), bounds) for index in tag_columns]
    for level in levels:
        refuse_slips(level, lambda token: f"{source.path}:{rows[token] + 1}")
    return from_tags(words, levels, options, **columns)


def _split(lines: Lines) -> tuple[Cells, int]:
    """Split at white space, or at tabs alone if tokens hold spaces. Every line must be as wide."""
    rows = np.flatnonzero(lines.plain)
    if not len(rows):
        raise SpanmillError(f"{lines.source.path}: the file holds no tokens.")
    attempts = []
    for split in (lines.split_at_spaces, lines.split_at_tabs):
        cells = split()
        widths = cells.widths[rows]
        width = max(2, int(np.bincount(widths).argmax()))
        misfits = rows[widths != width]
        if not len(misfits):
            return cells, width
        attempts.append((len(misfits), misfits[0], width, cells.widths[misfits[0]]))
    _, row, width, found = min(attempts)
    raise lines.error(
        row,
        f"expected {width} columns, found {found}. Each line needs a token and its tag, separated by "
        "spaces or, if tokens hold spaces, by a tab. Start a comment with '# '.",
    )


def _heading(lines: Lines, cells: Cells) -> Mask:
    """Marks the first line if it names the columns."""
    first = int(lines.plain.argmax())
    names = cells.values[cells.offsets[first] : cells.offsets[first + 1]].to_pylist()
    mask = np.zeros_like(lines.plain)
    mask[first] = not any(map(is_tag, names)) and any(role_of(name) == "tag" for name in names)
    if mask[first] and "sentence" in map(role_of, names) and not lines.blank[first:-2].any():
        raise lines.error(first, "a table that numbers its sentences needs tabs or commas between its cells.")
    if mask[first] and lines.plain.sum() == 1:
        raise lines.error(first, "the file holds no tokens below this heading.")
    return mask


def _index(column: int | str, width: int, source: Source) -> int:
    if isinstance(column, str) or not 1 <= abs(column) <= width:
        raise SpanmillError(f"{source.path}: there is no column {column!r}. Choose from 1 to {width}.")
    return column - 1 if column > 0 else width + column


def _hashed_tokens(lines: Lines, cells: Cells, width: int, plain: Ints, tag_column: int) -> Ints:
    """The lines that start with # and have a tag in the right place."""
    rows = np.flatnonzero(lines.hashed & (cells.widths == width))
    found = cells.column(rows, tag_column)
    tags = [cell for cell in found.unique().to_pylist() if is_tag(cell)]
    if len(tags) < len(found.unique()):
        tags += cells.column(plain, tag_column).unique().to_pylist()  # bare types
    return rows[as_mask(pc.is_in(found, pa.array(tags, pa.string())))]


def _without_language_prefix(words: pa.Array) -> pa.Array:
    """WikiAnn writes the language before every token, as in `en:Paris`."""
    prefix = re.match(r"[a-z]{2,3}:(?=.)", words[0].as_py())
    if prefix and len(words) > 1 and pc.all(pc.starts_with(words, prefix[0])).as_py():
        return pc.utf8_slice_codeunits(words, prefix.end())
    return words
