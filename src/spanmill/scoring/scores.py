"""Every metric for one set of predictions, from one pass of matching."""

from collections.abc import Callable
from functools import partial

import numpy as np

from spanmill.errors import SpanmillError
from spanmill.scoring import breakdowns
from spanmill.scoring.breakdowns import Buckets
from spanmill.scoring.depths import DEPTHS, depths, holdings
from spanmill.scoring.errors import errors_of
from spanmill.scoring.matching import Matching
from spanmill.scoring.records import Nesting, Rates, Relaxed, Scores, Tally
from spanmill.spans import NO_TYPES, SpanArray
from spanmill.tables import Examples


def score_spans(
    gold: SpanArray,
    predicted: SpanArray,
    *,
    beta: float = 1.0,
    mode: str = "conlleval",
    novelty: Callable[[SpanArray], Buckets] | None = None,
) -> Scores:
    """Score predictions. `mode` only names how their tags became spans."""
    if not 0 < beta < np.inf:
        raise SpanmillError(f"beta must be above 0 and finite, not {beta}.")
    matching = Matching(gold, predicted)
    attributes: dict[str, Callable[[SpanArray], Buckets]] = {
        "length": breakdowns.by_length,
        "density": partial(breakdowns.by_density, sentence_buckets=breakdowns.densities(matching.gold)),
    }
    if novelty:
        attributes["seen"] = novelty
    types = _tally_by(matching, lambda spans: (spans.labels, spans.codes), beta)
    return Scores(
        mode=mode,
        beta=beta,
        micro=tally(len(gold), len(predicted), len(matching.exact_g), beta),
        macro=_macro(types),
        types=types,
        relaxed=_relaxed(matching, beta),
        errors=errors_of(matching),
        breakdowns={name: _tally_by(matching, attribute, beta) for name, attribute in attributes.items()},
        nesting=_nesting(matching, beta),
    )


def score_examples(
    gold: Examples, predicted: SpanArray, *, beta: float = 1.0, train: Examples | None
) -> Scores:
    """As `score_spans`, and with `train` also by whether a mention was seen there."""
    if train is None:
        return score_spans(gold.span_array, predicted, beta=beta)
    known = breakdowns.mention_strings(train.span_array, train.words())
    novelty = partial(breakdowns.by_novelty, words=gold.words(), known=known)
    return score_spans(gold.span_array, predicted, beta=beta, novelty=novelty)


def tally(gold: int, predicted: int, correct: int, beta: float) -> Tally:
    def percent(part: float, whole: float) -> float:
        return 100 * part / whole if whole else 0.0

    return Tally(
        precision=percent(correct, predicted),
        recall=percent(correct, gold),
        f1=percent(2 * correct, gold + predicted),
        f_beta=percent((1 + beta**2) * correct, beta**2 * gold + predicted),
        gold=gold,
        predicted=predicted,
        correct=correct,
    )


def _macro(types: dict[str, Tally]) -> Rates:
    rates = [(t.precision, t.recall, t.f1, t.f_beta) for name, t in types.items() if name not in NO_TYPES]
    return Rates(*np.mean(rates or [(0.0,) * 4], axis=0).tolist())


def _tally_by(matching: Matching, attribute: Callable[[SpanArray], Buckets], beta: float) -> dict[str, Tally]:
    (names, gold), (_, predicted) = attribute(matching.gold), attribute(matching.predicted)
    counts = zip(names, *matching.count(gold, predicted, len(names)))
    return {name: tally(n_gold, n_predicted, correct, beta) for name, n_gold, n_predicted, correct in counts}


def _relaxed(matching: Matching, beta: float) -> Relaxed:
    gold, predicted = len(matching.gold), len(matching.predicted)
    boundaries, types = (len(matching.pairs(same)[0]) for same in (matching.same_tokens, matching.same_type))
    points = boundaries + types
    if not matching.is_flat:
        # There a prediction could take its boundaries from an inner mention and its type from the outer one.
        # No pairing gains by breaking up an exact match.
        halves, _ = matching.pairs(matching.unmatched & (matching.same_tokens | matching.same_type))
        points = 2 * len(matching.exact_g) + len(halves)
    return Relaxed(
        muc=tally(2 * gold, 2 * predicted, points, beta),
        boundaries=tally(gold, predicted, boundaries, beta),
        type=tally(gold, predicted, types, beta),
    )


def _nesting(matching: Matching, beta: float) -> Nesting | None:
    if matching.is_flat:
        return None
    gold, predicted = depths(matching.gold), depths(matching.predicted)
    if not gold.any() and not predicted.any():
        return None
    predicted_inside = int(np.count_nonzero(predicted))
    # Otherwise a mention that is found without its holder would be correct at one depth and gold at another.
    predicted[matching.exact_p] = gold[matching.exact_g]
    counts = matching.count(gold, predicted, len(DEPTHS))
    by_depth = [tally(n_gold, n_predicted, correct, beta) for n_gold, n_predicted, correct in zip(*counts)]
    n_gold, n_predicted, correct = (sum(numbers[1:]) for numbers in counts)
    outer, inner = holdings(matching.gold)
    return Nesting(
        outermost=by_depth[0],
        inner=tally(n_gold, n_predicted, correct, beta),
        depths=dict(zip(DEPTHS, by_depth)),
        found_with_holder=len(np.unique(inner[matching.found[inner] & matching.found[outer]])),
        predicted_inside=predicted_inside,
    )
