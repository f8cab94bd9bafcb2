"""Spreadsheets with a token a row. Their sentences are numbered in a column, or parted by empty rows."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spanmill.errors import SpanmillError
from spanmill.formats.headings import Layout, filled, find_layout
from spanmill.formats.lines import as_mask
from spanmill.formats.options import SPLIT, ReadOptions, Source
from spanmill.formats.tagged import UNKNOWN_TAGS, from_tags, refuse_slips, with_entries
from spanmill.ledger import Entry
from spanmill.schemes import OUTSIDE, Tags
from spanmill.spans import Ints, Mask
from spanmill.tables import Examples

_LONGEST_SENTENCE = 2000  # tokens
_NOT_TEXT = "a token is empty, or a date or an error in its spreadsheet"


def read_token_table(columns: list[pa.Array], source: Source, options: ReadOptions) -> Examples:
    """`columns` hold every row of the sheet, titles and header too."""
    layout = find_layout(columns, source, options)
    words, tags = columns[layout.token], columns[layout.tags[0]].fill_null("?")
    is_marker = as_mask(pc.equal(words, "-DOCSTART-").fill_null(False))
    is_token = layout.body & (filled(words) | filled(tags) | as_mask(words.is_null())) & ~is_marker
    rows = np.flatnonzero(is_token)
    if not len(rows):
        raise SpanmillError(f"{source.path}: the file holds no tokens below its header.")
    _refuse_spills(columns, layout, source)
    firsts, named = _sentences(columns, layout, rows, is_marker, source)
    bounds, words = np.append(firsts, len(rows)), words.take(rows)

    cells = [columns[index].take(rows).fill_null("?") for index in layout.tags]
    levels = [Tags.from_arrow(pc.if_else(filled(c), c, OUTSIDE), bounds) for c in cells]
    for level in levels:
        refuse_slips(level, lambda token: f"{source.path}:{rows[token] + 1}")
    # An empty cell is O in a sheet that never writes O. Elsewhere nobody has labelled it.
    blank, writes_outside = ~filled(cells[0]), pc.any(pc.equal(cells[0], OUTSIDE)).as_py()
    doubts = {UNKNOWN_TAGS: blank & (writes_outside and not options.trusting), _NOT_TEXT: ~filled(words)}
    left_out = {
        row: reason
        for reason, tokens in doubts.items()
        for row in (np.searchsorted(bounds, np.flatnonzero(tokens), "right") - 1).tolist()
    }
    splits = named.pop(SPLIT, None)
    examples = from_tags(words, levels, options, left_out, **named, **source.columns(rows[firsts] + 1))
    if splits is not None:
        examples = examples.with_columns(
            {SPLIT: splits.take(np.setdiff1d(range(len(firsts)), list(left_out)))}
        )
    notes = {"a row without tags is read as the header": layout.guessed_header}
    if blank.any() and not doubts[UNKNOWN_TAGS].any():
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


def _sentences(
    columns: list[pa.Array], layout: Layout, rows: Ints, is_marker: Mask, source: Source
) -> tuple[Ints, dict[str, pa.Array]]:
    """The first token of each sentence, and what the table says about each."""
    # A value stands for the empty cells below it.
    groups = {
        role: pc.fill_null_forward(pc.if_else(filled(columns[i]), columns[i], None)).take(rows)
        for role, i in layout.groups.items()
    }
    if is_marker.any() and "doc_id" not in groups:
        numbers = pa.array(np.cumsum(is_marker)[rows]).cast(pa.string())
        groups["doc_id"] = pc.binary_join_element_wise(source.name, numbers, "#")
    opens = np.zeros(len(rows), bool)
    if "sentence" not in groups:
        opens[1:] = np.diff(rows) > 1
    for values in groups.values():
        opens[1:] |= np.diff(values.dictionary_encode(null_encoding="encode").indices.to_numpy()) != 0
    opens[0] = True
    firsts = np.flatnonzero(opens)
    lengths = np.diff(firsts, append=len(rows))
    if "sentence" not in groups and lengths.max() > _LONGEST_SENTENCE:
        raise source.error(
            rows[firsts[lengths.argmax()]] + 1,
            f"a sentence of {lengths.max():,} tokens starts here. Add a column `sentence` with each "
            "sentence's number, or put an empty row after each.",
        )
    if (
        groups.keys() == {"sentence"}
        and lengths.mean() < 2
        and len(groups["sentence"].unique()) < len(firsts)
    ):
        raise SpanmillError(
            f"{source.path}: the sentences' rows are mixed. Sort them by sentence and position."
        )
    return firsts, {role: values.take(firsts) for role, values in groups.items() if role != "sentence"}
