"""Scores files or lists of tags."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from spanmill.api.reading import choose_split, resolve, resolve_quietly
from spanmill.errors import SpanmillError
from spanmill.formats.options import RUNNING_TEXT, ReadOptions, Unit
from spanmill.formats.pairing import paired
from spanmill.formats.repairs import decode
from spanmill.formats.sides import PREDICTED, side_of
from spanmill.ledger import ILLEGAL_TAGS
from spanmill.schemes import Tags, chunk
from spanmill.scoring.alignment import align, require_same_lengths
from spanmill.scoring.records import Scores
from spanmill.scoring.scores import score_spans
from spanmill.spans import SpanArray
from spanmill.tables import Examples

Labelled = str | Path | Examples | Sequence[Sequence[str]]


def score(
    gold: Labelled,
    predicted: Labelled | None = None,
    *,
    strict: bool = False,
    beta: float = 1.0,
    tag_column: int | str | None = None,
    offsets: Unit | None = None,
    assume_complete: bool = False,
) -> Scores:
    """Score by exact match. Each side is a path, a corpus's test split, `Examples`, or lists of tags.

    One path holds both sides, under their names or as its last two columns. By default illegal tags are
    read as conlleval reads them; `strict` discards their spans. The last three options are gold's.
    """
    options = ReadOptions(tag_column=tag_column, offsets=offsets, assume_complete=assume_complete)
    options = replace(options, repair="discard" if strict else "conlleval", whole_records=True)
    sides = _one_file(gold, options) if predicted is None else _two_sides(gold, predicted, options)
    return score_spans(*sides, beta=beta, mode="strict" if strict else "conlleval")


def _one_file(path: Labelled, options: ReadOptions) -> tuple[SpanArray, SpanArray]:
    if not isinstance(path, str | Path):
        raise SpanmillError("give the predictions too, or one file with both.")
    if options.tag_column is not None:
        raise SpanmillError(
            f"{path}: --tag-column is for gold in a file of its own. In one file, name the two sides "
            "`gold` and `predictions`."
        )
    options = replace(options, both_sides=True)
    gold, scheme, gold_rows = _read(path, options)
    predicted, _, rows = _read(path, replace(options, scheme=scheme, predictions=True))
    if gold_rows and rows and not gold_rows.table["text"].null_count:
        return align(gold_rows, paired(gold_rows, rows) or rows)
    if gold_rows and rows and len(gold_rows) < len(rows):  # some gold was left out
        predicted = rows.take(np.flatnonzero(np.isin(rows.table["line"], gold_rows.table["line"]))).span_array
    if len(gold.labels) > 1 and predicted.labels and not set(gold.labels) & set(predicted.labels):
        raise SpanmillError(
            f"{path}: its last two columns are not gold and predicted tags, since they share no type. "
            "Give the predictions as a second file."
        )
    return gold, predicted


def _two_sides(gold: Labelled, predicted: Labelled, options: ReadOptions) -> tuple[SpanArray, SpanArray]:
    if side_of(str(options.tag_column)) == PREDICTED and str(gold) == str(predicted):
        raise SpanmillError(f"{gold}: --tag-column chooses the gold, not the predictions. Leave it out.")
    truth, scheme, truth_rows = _read(gold, options)
    # A file of predictions often repeats the gold tags before its own.
    is_flat = truth_rows is None or len(truth.outermost()) == len(truth)
    own = ReadOptions(repair=options.repair, scheme=scheme, last_tags=is_flat, predictions=True)
    guess, _, guess_rows = _read(predicted, replace(own, offsets=options.offsets, whole_records=True))
    if truth_rows and guess_rows:
        if not paired(truth_rows, guess_rows):  # one side may hold the sentences of the other's records
            truth_rows, guess_rows = _cut(gold, truth_rows, options), _cut(predicted, guess_rows, own)
        return align(truth_rows, paired(truth_rows, guess_rows) or guess_rows)
    require_same_lengths(truth, guess, truth_rows)
    return truth, guess


def _cut(side: Labelled, rows: Examples, options: ReadOptions) -> Examples:
    if not isinstance(side, str | Path) or RUNNING_TEXT not in rows.table.column_names:
        return rows
    return choose_split(resolve_quietly(side, replace(options, whole_records=False))[0], None, side, "test")


def _read(side: Labelled, options: ReadOptions) -> tuple[SpanArray, str | None, Examples | None]:
    """A side's spans, the scheme of its tags, and its sentences if it has any."""
    if isinstance(side, str | Path):
        side = choose_split(resolve(side, options)[0], None, side, default="test")
    elif (
        isinstance(side, Examples)
        and options.repair == "discard"
        and ILLEGAL_TAGS in side.ledger.counts("repaired")
    ):
        raise SpanmillError(
            "these examples were repaired when they were read. For strict mode, pass their path."
        )
    if isinstance(side, Examples):
        return side.span_array, side.scheme, side
    if options.repair == "conlleval":  # needs no scheme, and finding one takes time
        return chunk(Tags.from_lists(side)), None, None
    decoded = decode(Tags.from_lists(side), repair=options.repair, scheme=options.scheme)
    return decoded.spans, decoded.scheme, None
