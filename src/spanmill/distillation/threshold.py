"""Finds how few sentences the student can hand over while F1 stays within a budget."""

import numpy as np

from spanmill.scoring.matching import Matching
from spanmill.spans import Floats, SpanArray

HAND_OVER_ALL = 2.0


def lowest_threshold(
    certainty: Floats, gold: SpanArray, student: SpanArray, teacher: SpanArray, full: SpanArray, budget: float
) -> float:
    """The lowest that loses at most `budget` points of F1 against `full`, with one standard error to spare.

    `teacher` has the teacher's spans as the cascade will get them, and `full` those in full precision.
    """
    order = np.argsort(certainty, kind="stable")
    kept, handed, reference = (_counts(gold, spans)[:, order] for spans in (student, teacher, full))
    f1 = _f1(*(_first_from(*pair) for pair in zip(handed, kept)))
    full_f1 = _f1(*reference.sum(axis=1))

    def squared_change(counts: Floats) -> Floats:
        """Of F1, by each sentence alone, to first order."""
        correct, total = counts - reference
        return ((200 * correct - full_f1 * total) / max(1, reference[1].sum())) ** 2

    error = np.sqrt(np.maximum(0, _first_from(squared_change(handed), squared_change(kept))))
    thresholds = np.append(certainty[order], HAND_OVER_ALL)
    possible = np.append(True, np.diff(thresholds) > 0)  # sentences of equal certainty go together
    within = np.flatnonzero(possible & (full_f1 - f1 + error <= budget))
    if not len(within):
        return HAND_OVER_ALL
    return float(thresholds[within[0]]) if within[0] else 0.0


def _counts(gold: SpanArray, predicted: SpanArray) -> Floats:
    """For each sentence, its correct spans, and its gold and predicted spans together."""
    matching = Matching(gold, predicted)
    golds, guesses, correct = np.array(
        matching.count(gold.sentences, predicted.sentences, len(gold.bounds) - 1)
    )
    return np.array([correct, golds + guesses], np.float64)


def _first_from(handed: Floats, kept: Floats) -> Floats:
    """The sum over sentences if the first 0, 1, 2 ... are handed over."""
    return kept.sum() + np.append(0, np.cumsum(handed - kept))


def _f1(correct: Floats, total: Floats) -> Floats:
    return 200 * correct / np.maximum(1, total)
