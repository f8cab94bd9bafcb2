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
from spanmill.spans import Ints, Mask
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
    blank = ~filled(cells[0])
    blank_is_outside = options.trusting or not pc.any(pc.equal(cells[0], OUTSIDE)).as_py()
    doubts = [] if blank_is_outside else [(UNKNOWN_TAGS, blank, layout.tags[0])]
    doubts += [(_EMPTY, ~filled(words), layout.token), (_NOT_TEXT, as_mask(words.is_null()), layout.token)]
    left_out = _left_out(doubts, rows, bounds, source)
    splits = named.pop(SPLIT, None)
    examples = from_tags(words, levels, options, left_out, **named, **source.columns(rows[firsts] + 1))
    if splits is not None:
        kept = np.setdiff1d(range(len(firsts)), list(left_out))
        examples = examples.with_columns({SPLIT: splits.take(kept)})
    first_blank = rows[blank.argmax()] if blank_is_outside and blank.any() else None
    return with_entries(examples, _notes(layout.guessed_header, first_blank, source))


def _left_out(
    doubts: list[tuple[str, Mask, int]], rows: Ints, bounds: Ints, source: Source
) -> dict[int, Entry]:
    """An entry for each sentence in doubt. A doubt is a reason, its tokens and the column of their cells."""
    entries = {}
    for reason, mask, column in doubts:
        tokens = np.flatnonzero(mask)
        sentences, first = np.unique(np.searchsorted(bounds, tokens, "right") - 1, return_index=True)
        for sentence, line in zip(sentences.tolist(), (rows[tokens[first]] + 1).tolist()):
            cell = f"row {line}, column {column + 1}"
            entries[sentence] = Entry("left out", reason, source.name, line, cell)
    return entries


def _notes(header: int | None, first_blank: int | None, source: Source) -> list[Entry]:
    rows = {"a row without tags is read as the header": header, "empty tag cells are read as O": first_blank}
    return [
        Entry("noted", note, source.name, row + 1, "", 0) for note, row in rows.items() if row is not None
    ]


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
