"""Works out what each column of a spreadsheet holds: from its heading, or else from its cells."""

import re
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spanmill.errors import SpanmillError, unknown_name
from spanmill.formats.layout import (
    TITLE_ROWS,
    NoTags,
    find_header,
    find_tag_columns,
    find_token_column,
    role_of,
)
from spanmill.formats.lines import as_mask
from spanmill.formats.options import SPLIT, ReadOptions, Source
from spanmill.formats.sides import side_column
from spanmill.schemes import OUTSIDE, is_tag
from spanmill.spans import Ints, Mask

_SAMPLE_ROWS = 2000
_GROUPS = ("sentence", "doc_id", "annotator", SPLIT)


@dataclass(frozen=True)
class Layout:
    body: Mask  # the rows that are no title, header or comment
    width: int  # of the header
    token: int
    tags: list[int]
    groups: dict[str, int]  # the columns that part sentences, by role
    guessed_header: int | None  # a row without tags whose words are no known headings


def filled(column: pa.Array) -> Mask:
    return as_mask(pc.not_equal(column, "").fill_null(False))


def find_layout(columns: list[pa.Array], source: Source, options: ReadOptions) -> Layout:
    top = [[cell or "" for cell in row] for row in zip(*(c[: 2 * TITLE_ROWS].to_pylist() for c in columns))]
    header = _header(top)
    names = top[header] if header is not None else [""] * len(columns)
    body, rows = _body(columns, header, names)
    if not len(rows) or len(columns) < 2:
        raise NoTags(source.path)
    sample = [column.take(rows[:_SAMPLE_ROWS]).fill_null("").to_pylist() for column in columns]
    roles = [role_of(name) for name in names]
    tags = _tag_columns(sample, names, source, options)
    token, groups = _other_columns(sample, roles, tags, source)
    if 2 * sum(cell.count(" ") > 1 for cell in sample[token]) > len(sample[token]):
        raise SpanmillError(
            f"{source.path}: its rows hold sentences. Give each token a row, or use JSON Lines."
        )
    width = max(index for index, name in enumerate(names) if name or header is None) + 1
    guessed = None if "tag" in roles else header
    return Layout(body, max(width, token + 1, max(tags) + 1), token, tags, groups, guessed)


def _body(columns: list[pa.Array], header: int | None, names: list[str]) -> tuple[Mask, Ints]:
    """The rows that are no title, header or comment, and the numbers of those that hold anything."""
    counts = np.sum([filled(column) for column in columns], axis=0)
    is_comment = (counts == 1) & as_mask(pc.starts_with(columns[0], "# ").fill_null(False))
    body = ~is_comment
    if header is not None:
        body[: header + 1] = False
        # Files that were joined repeat it.
        body &= ~np.all([as_mask(pc.equal(c, n).fill_null(False)) for c, n in zip(columns, names)], axis=0)
    return body, np.flatnonzero(body & (counts > 0))


def _other_columns(
    sample: list[list[str]], roles: list[str | None], tags: list[int], source: Source
) -> tuple[int, dict[str, int]]:
    """The column of the tokens, and those that part sentences."""
    others = [index for index, cells in enumerate(sample) if index not in tags and any(cells)]
    groups = {role: roles.index(role) for role in _GROUPS if role in roles and roles.index(role) in others}
    token = next((i for role in ("token", "text") for i in others if roles[i] == role), None)
    if "sentence" not in groups and len(others) > 1:
        counts = {i: count_sentences(sample[i]) for i in others if i != token and i not in groups.values()}
        if any(counts.values()):
            groups["sentence"] = max(counts, key=counts.__getitem__)
    if token is not None:
        return token, groups
    taken = [index for index in range(len(sample)) if index not in others or index in groups.values()]
    if len(taken) == len(sample):
        raise SpanmillError(f"{source.path}: no column holds tokens. Name it `token` in the header.")
    return find_token_column(sample, taken), groups


def _header(rows: list[list[str]]) -> int | None:
    """The row that names tokens and tags, or else the last full row above the first tag."""
    if (named := find_header(rows)) is not None:
        return named
    first = next((index for index, row in enumerate(rows) if any(map(is_tag, row))), 0)
    above = [index for index in range(first) if sum(map(bool, rows[index])) > 1]
    has_prefixes = any("-" in cell and is_tag(cell) for row in rows for cell in row)
    return above[0] if len(above) == 1 and has_prefixes else None


def _tag_columns(
    sample: list[list[str]], names: list[str], source: Source, options: ReadOptions
) -> list[int]:
    roles, chosen = [role_of(name) for name in names], options.tag_column
    if (side := side_column(sample, names, source, options)) is not None:
        return [side]
    if isinstance(chosen, int):
        used = [index for index, cells in enumerate(sample) if any(cells)]
        if not 1 <= abs(chosen) <= used[-1] + 1:
            raise SpanmillError(
                f"{source.path}: there is no column {chosen}. Choose from 1 to {used[-1] + 1}."
            )
        return [chosen - 1 if chosen > 0 else used[-1] + 1 + chosen]
    if chosen is not None:
        if chosen.lower() not in (lowered := [name.lower() for name in names]):
            raise SpanmillError(f"{source.path}: {unknown_name('tag column', chosen, filter(None, names))}")
        return [lowered.index(chosen.lower())]
    # Empty cells count as O in a column that has tags, or is named for them.
    candidates = [
        index
        for index, cells in enumerate(sample)
        if roles[index] in ("tag", None)
        and any(cells)
        and (names[index] or not any(names))
        and (roles[index] or 2 * sum(map(is_tag, cells)) > sum(map(bool, cells)))
    ]
    cells = [[cell or OUTSIDE for cell in sample[index]] for index in candidates]
    if not cells or any(re.match(r"\[|\S+ (O|[BI]-\S+)\b", cell) for column in cells for cell in column[:20]):
        raise NoTags(source.path)
    padded = [cells[candidates.index(i)] if i in candidates else ["word"] for i in range(len(sample))]
    return find_tag_columns([*padded, ["word"]], source.path, only_last=options.last_tags)


def count_sentences(cells: list[str]) -> int:
    """How many sentences these cells number, or 0 if they are not numbers of sentences."""
    runs = [value for value, _ in groupby(filter(None, cells))]
    is_numbering = all(any(map(str.isdigit, value)) for value in runs) and len(set(runs)) == len(runs)
    return len(runs) if is_numbering and cells[0] and 1 < len(runs) <= 0.6 * len(cells) else 0
