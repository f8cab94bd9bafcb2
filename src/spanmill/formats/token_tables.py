"""Spreadsheets with a token a row. Their sentences are numbered in a column, or parted by empty rows."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spanmill.errors import SpanmillError
from spanmill.formats.headings import Layout, filled, find_layout
from spanmill.formats.lines import as_mask
from spanmill.formats.options import SPLIT, ReadOptions, Source
from spanmill.formats.table_sentences import find_sentences
from spanmill.formats.tagged import UNKNOWN_TAGS, from_tags, refuse_slips, with_entries
from spanmill.ledger import Entry
from spanmill.schemes import OUTSIDE, Tags
from spanmill.spans import Ints
from spanmill.tables import Examples

_EMPTY = "a token is empty"
_NOT_TEXT = "a token is a date, an error, or a number in a format that is not read"


def read_token_table(columns: list[pa.Array], source: Source, options: ReadOptions) -> Examples:
    """`columns` hold every row of the sheet, titles and header too."""
    layout = find_layout(columns, source, options)
    words, tags = columns[layout.token], columns[layout.tags[0]].fill_null("?")
    is_marker = as_mask(pc.equal(words, "-DOCSTART-").fill_null(False))
    is_token = layout.body & (filled(words) | filled(tags) | as_mask(words.is_null())) & ~is_marker
    rows: Ints = np.flatnonzero(is_token)
    if not len(rows):
        raise SpanmillError(f"{source.path}: the file holds no tokens below its header.")
    _refuse_spills(columns, layout, source)
    rows, firsts, named = find_sentences(columns, layout, rows, is_marker, source)
    bounds, words = np.append(firsts, len(rows)), words.take(rows)

    cells = [columns[index].take(rows).fill_null("?") for index in layout.tags]
    levels = [Tags.from_arrow(pc.if_else(filled(c), c, OUTSIDE), bounds) for c in cells]
    for level in levels:
        refuse_slips(level, lambda token: f"{source.path}:{rows[token] + 1}")
    # An empty cell is O in a sheet that never writes O. Elsewhere nobody has labelled it.
    blank, writes_outside = ~filled(cells[0]), pc.any(pc.equal(cells[0], OUTSIDE)).as_py()
    doubts = {
        UNKNOWN_TAGS: (blank & (writes_outside and not options.trusting), layout.tags[0]),
        _EMPTY: (~filled(words), layout.token),
        _NOT_TEXT: (as_mask(words.is_null()), layout.token),
    }
    left_out = {}
    for reason, (mask, column) in doubts.items():
        tokens = np.flatnonzero(mask)
        sentences, first = np.unique(np.searchsorted(bounds, tokens, "right") - 1, return_index=True)
        for sentence, line in zip(sentences.tolist(), (rows[tokens[first]] + 1).tolist()):
            left_out[sentence] = Entry(
                "left out", reason, source.name, line, f"row {line}, column {column + 1}"
            )
    splits = named.pop(SPLIT, None)
    examples = from_tags(words, levels, options, left_out, **named, **source.columns(rows[firsts] + 1))
    if splits is not None:
        examples = examples.with_columns(
            {SPLIT: splits.take(np.setdiff1d(range(len(firsts)), list(left_out)))}
        )
    notes = {"a row without tags is read as the header": layout.guessed_header}
    if blank.any() and not doubts[UNKNOWN_TAGS][0].any():
        notes["empty tag cells are read as O"] = rows[blank.argmax()]
    entries = [
        Entry("noted", note, source.name, row + 1, "", 0) for note, row in notes.items() if row is not None
    ]
    return with_entries(examples, entries)


def _refuse_spills(columns: list[pa.Array], layout: Layout, source: Source) -> None:
    """A delimiter or a quotation mark that was not quoted shifts cells, or swallows rows."""
    words = columns[layout.token]
    spills = as_mask(
        pc.or_(pc.match_substring(words, "\n"), pc.match_substring(words, "\r")).fill_null(False)
    )
    for column in columns[layout.width :]:
        spills = spills | (filled(column) & ~filled(columns[layout.tags[0]]))
    if (spills := spills & layout.body).any():
        raise source.error(
            int(spills.argmax()) + 1,
            "this row has more cells than the header, or a token of several lines. Put quotes around a "
            'token that holds the delimiter, and write a quotation mark as """".',
        )
