"""Makes sure that gold and predicted spans count the same tokens."""

from bisect import bisect_left

import numpy as np
import pyarrow.compute as pc

from spanmill.errors import SpanmillError
from spanmill.spans import Span, SpanArray, bounds_of
from spanmill.tables import Examples


def align(gold: Examples, predicted: Examples) -> tuple[SpanArray, SpanArray]:
    """Both sides' spans over the same tokens. The same texts may have been split differently."""
    texts = gold.table["text"]
    if len(gold) and not texts.null_count and texts.equals(predicted.table["text"]):
        return _over_shared_tokens(gold, predicted)
    require_same_lengths(gold.span_array, predicted.span_array, gold)
    token = pc.index(pc.equal(gold.words(), predicted.words()), False).as_py()
    if token >= 0:
        row = int(np.searchsorted(gold.bounds, token, side="right")) - 1
        raise SpanmillError(
            f"{gold.place(row)}: gold has the token {gold.words()[token].as_py()!r} where "
            f"{predicted.place(row)} has {predicted.words()[token].as_py()!r}. "
            "Both must have the same tokens."
        )
    return gold.span_array, predicted.span_array


def require_same_lengths(gold: SpanArray, predicted: SpanArray, rows: Examples | None = None) -> None:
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


def _over_shared_tokens(gold: Examples, predicted: Examples) -> tuple[SpanArray, SpanArray]:
    """Start a token wherever either side starts one."""
    offsets = [side.table["offsets"].to_pylist() for side in (gold, predicted)]
    starts = [sorted({token["start"] for token in ours + theirs}) for ours, theirs in zip(*offsets)]

    def moved(side: Examples, side_offsets: list[list[dict[str, int]]]) -> SpanArray:
        spans = [
            [
                Span(bisect_left(at, own[s.start]["start"]), bisect_left(at, own[s.end - 1]["end"]), s.label)
                for s in row
            ]
            for row, own, at in zip(side.spans(), side_offsets, starts)
        ]
        return SpanArray.from_spans(spans, bounds_of(map(len, starts)))

    return moved(gold, offsets[0]), moved(predicted, offsets[1])
