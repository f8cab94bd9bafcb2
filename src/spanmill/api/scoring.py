"""Scores files, lists of tags, or a model."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from spanmill.api.reading import choose_split, resolve
from spanmill.errors import SpanmillError
from spanmill.formats.options import ReadOptions
from spanmill.model import Model, load, predict
from spanmill.schemes import Tags, chunk, decode
from spanmill.scoring.records import Scores
from spanmill.scoring.scores import score_examples, score_spans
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
) -> Scores:
    """Score by exact match. Each side is a path, a corpus's test split, `Examples`, or lists of tags.

    With one path, gold and predicted are its last two columns. By default illegal tags are read as
    conlleval reads them; `strict` discards their spans.
    """
    options = ReadOptions(repair="discard" if strict else "conlleval", tag_column=tag_column)
    gold_options = options
    if predicted is None:
        if not isinstance(gold, str | Path):
            raise SpanmillError("give the predictions too, or one file with both.")
        predicted, gold_options, options = (
            gold,
            replace(options, tag_column=-2),
            replace(options, tag_column=-1),
        )
    truth, scheme, truth_rows = _spans(gold, gold_options)
    guess, _, guess_rows = _spans(predicted, replace(options, scheme=scheme))
    _require_aligned(truth, guess, truth_rows)
    if (
        gold_options is not options
        and len(truth.labels) > 1
        and guess.labels
        and not set(truth.labels) & set(guess.labels)
    ):
        raise SpanmillError(
            f"{gold}: its last two columns share no entity type, so they are not gold and predicted tags. "
            "Give the predictions as a second file."
        )
    if truth_rows and guess_rows and gold is not predicted:
        _require_same_tokens(truth_rows, guess_rows)
    return score_spans(truth, guess, beta=beta, mode="strict" if strict else "conlleval")


def evaluate(
    model: Model | str | Path,
    data: str | Path | Examples,
    *,
    split: str | None = None,
    beta: float = 1.0,
    tag_column: int | str | None = None,
) -> Scores:
    """Tag and score a file, or the test split of a corpus or folder."""
    train = None
    if not isinstance(data, Examples):
        corpus = resolve(data, ReadOptions(tag_column=tag_column))[0]
        data = choose_split(corpus, split, data, default="test")
        train = corpus.get("train") if len(corpus) > 1 else None
    loaded = model if isinstance(model, Model) else load(model)
    return score_examples(data, predict(loaded.tagger, data), beta=beta, train=train)


def _spans(side: Labelled, options: ReadOptions) -> tuple[SpanArray, str | None, Examples | None]:
    if isinstance(side, str | Path):
        side = choose_split(resolve(side, options)[0], None, side, default="test")
    elif isinstance(side, Examples) and options.repair == "discard" and side.repairs.get("illegal tags"):
        raise SpanmillError(
            "these examples were repaired when they were read. For strict mode, pass their path."
        )
    if isinstance(side, Examples):
        return side.span_array, side.scheme, side
    if options.repair == "conlleval":  # needs no scheme, and finding one takes time
        return chunk(Tags.from_lists(side)), None, None
    decoded = decode(Tags.from_lists(side), repair=options.repair, scheme=options.scheme)
    return decoded.spans, decoded.scheme, None


def _require_aligned(gold: SpanArray, predicted: SpanArray, rows: Examples | None) -> None:
    ours, theirs = np.diff(gold.bounds), np.diff(predicted.bounds)
    shared = min(len(ours), len(theirs))
    if len(unequal := np.flatnonzero(ours[:shared] != theirs[:shared])):
        row = int(unequal[0])
        raise SpanmillError(
            f"{rows.place(row) if rows else f'sentence {row + 1}'}: gold has {ours[row]} tokens and the "
            f"prediction {theirs[row]}. Both must have the same sentences and tokens."
        )
    if len(ours) != len(theirs):
        raise SpanmillError(f"gold has {len(ours)} sentences and the predictions have {len(theirs)}.")


def _require_same_tokens(gold: Examples, predicted: Examples) -> None:
    token = pc.index(pc.equal(gold.words(), predicted.words()), False).as_py()
    if token >= 0:
        row = int(np.searchsorted(gold.bounds, token, side="right")) - 1
        raise SpanmillError(
            f"{gold.place(row)}: gold has the token {gold.words()[token].as_py()!r} where "
            f"{predicted.place(row)} has {predicted.words()[token].as_py()!r}. "
            "Both must have the same tokens."
        )
