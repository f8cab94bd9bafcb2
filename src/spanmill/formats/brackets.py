"""CoNLL-2012 files, as OntoNotes comes: `(ORG*` opens a mention, `*)` closes it, `(ORG)` does both."""

import re

import numpy as np
import pyarrow.compute as pc

from spanmill.formats.lines import Lines, as_mask
from spanmill.formats.options import ReadOptions, Source
from spanmill.spans import Span, SpanArray
from spanmill.tables import Examples

_TOKEN_COLUMN, _ENTITY_COLUMN = 3, 10
_OPENING = re.compile(r"\(([^()*]+)")


def read_brackets(source: Source, text: str, options: ReadOptions) -> Examples:
    lines = Lines(source, text)
    cells = lines.split_at_spaces()
    rows = np.flatnonzero(lines.plain)
    if not len(rows):
        raise lines.error(0, "the file holds no tokens.")
    if len(narrow := rows[cells.widths[rows] <= _ENTITY_COLUMN]):
        raise lines.error(narrow[0], f"a CoNLL-2012 line has its entities in column {_ENTITY_COLUMN + 1}.")
    bounds, columns = lines.group(lines.plain)

    entities = cells.column(rows, _ENTITY_COLUMN)
    marked = np.flatnonzero(as_mask(pc.not_equal(entities, "*")))
    sentences = np.searchsorted(bounds, marked, side="right") - 1
    spans: list[list[Span]] = [[] for _ in bounds[1:]]
    opened: list[tuple[int, str]] = []
    for token, sentence, cell in zip(marked.tolist(), sentences.tolist(), entities.take(marked).to_pylist()):
        opened += [(token, label) for label in _OPENING.findall(cell)]
        base = int(bounds[sentence])
        for _ in range(cell.count(")")):
            if not opened or opened[-1][0] < base:
                raise lines.error(rows[token], "this bracket closes no mention of its sentence.")
            start, label = opened.pop()
            spans[sentence].append(Span(start - base, token + 1 - base, label))
    if opened:
        raise lines.error(rows[opened[0][0]], "this mention is never closed. End it with '*)'.")
    words = cells.column(rows, _TOKEN_COLUMN)
    return Examples.build(words, SpanArray.from_spans(spans, bounds), **columns)
