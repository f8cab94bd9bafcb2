"""Groups the rows of a token table into sentences."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spanmill.errors import SpanmillError
from spanmill.formats.headings import Layout, filled
from spanmill.formats.options import Source
from spanmill.spans import Ints, Mask

_LONGEST_SENTENCE = 2000  # tokens


def find_sentences(
    columns: list[pa.Array], layout: Layout, rows: Ints, is_marker: Mask, source: Source
) -> tuple[Ints, Ints, dict[str, pa.Array]]:
    """The rows in reading order, the first token of each sentence, and what the table says about each."""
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
    for role in groups.keys() - {"annotator"}:
        opens[1:] |= np.diff(_codes(groups[role])) != 0
    if "annotator" in groups:
        who = _codes(groups["annotator"])
        if _take_turns(who, opens, columns[layout.token].take(rows)):
            order = np.lexsort((who, np.cumsum(opens)))
            rows, who, groups["annotator"] = rows[order], who[order], groups["annotator"].take(order)
        opens[1:] |= np.diff(who) != 0
    opens[0] = True
    firsts = np.flatnonzero(opens)
    named = {role: values.take(firsts) for role, values in groups.items()}
    _refuse_shapeless(named, rows[firsts], np.diff(firsts, append=len(rows)), source)
    named.pop("sentence", None)
    return rows, firsts, named


def _codes(values: pa.Array) -> Ints:
    return np.asarray(values.dictionary_encode(null_encoding="encode").indices)


def _take_turns(who: Ints, opens: Mask, words: pa.Array) -> bool:
    """Whether each token has a row for each annotator before the next token comes."""
    turns = np.flatnonzero((np.diff(who) != 0) & ~opens[1:])
    repeats = pc.sum(pc.equal(words.take(turns), words.take(turns + 1)), min_count=0).as_py()
    return bool(4 * repeats > len(turns))


def _refuse_shapeless(named: dict[str, pa.Array], rows: Ints, lengths: Ints, source: Source) -> None:
    if "sentence" not in named and lengths.max() > _LONGEST_SENTENCE:
        raise source.error(
            rows[lengths.argmax()] + 1,
            f"a sentence of {lengths.max():,} tokens starts here. Add a column `sentence` with each "
            "sentence's number, or put an empty row after each.",
        )
    if (
        "sentence" in named
        and lengths.mean() < 2
        and len(pa.table(named).group_by(list(named)).aggregate([])) < len(rows)
    ):
        raise SpanmillError(
            f"{source.path}: the sentences' rows are mixed. Sort them by sentence and position."
        )
