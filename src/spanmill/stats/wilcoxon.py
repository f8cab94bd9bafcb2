"""Wilcoxon's (1945) signed-rank test of every pair of systems, with Holm's (1979) correction."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from math import ceil, log2

import numpy as np
from scipy import stats

from spanmill.spans import Floats
from spanmill.stats.records import Pair

EXACT_UP_TO = 50  # corpora


def corpora_needed(n_pairs: int, alpha: float) -> int:
    """Winning on all n corpora gives p = 2 / 2**n, which Holm multiplies by the number of pairs."""
    return ceil(log2(2 * n_pairs / alpha))


def compare_pairs(columns: Mapping[str, Floats], alpha: float) -> list[Pair]:
    """Test each pair of `columns`, which hold the scores of each system on the same corpora."""
    names = list(combinations(columns, 2))
    differences = [_differences(columns[first], columns[second]) for first, second in names]
    raw = [signed_rank_p(difference) for difference in differences]
    # Tied corpora carry no evidence, so they do not count towards the number that the test needs.
    most = max((np.count_nonzero(difference) for difference in differences), default=0)
    return [
        Pair(
            first,
            second,
            wins=int(np.sum(difference > 0)),
            ties=int(np.sum(difference == 0)),
            losses=int(np.sum(difference < 0)),
            p=p if most >= corpora_needed(1, alpha) else None,
            holm_p=adjusted if most >= corpora_needed(len(names), alpha) else None,
        )
        for (first, second), difference, p, adjusted in zip(names, differences, raw, holm(raw))
    ]


def better_first(columns: Mapping[str, Floats], pair: Pair) -> tuple[str, str]:
    """Order a pair as the signed ranks do. Other systems can pull the mean ranks the opposite way."""
    difference = _differences(columns[pair.first], columns[pair.second])
    ahead = _signed_ranks(difference).sum() >= 0
    return (pair.first, pair.second) if ahead else (pair.second, pair.first)


def signed_rank_p(differences: Floats) -> float:
    """The two-sided p-value. SciPy's is exact under ties only to 13 corpora, and slow there."""
    doubled = (2 * _signed_ranks(differences)).astype(int)  # tied ranks are halves
    if len(doubled) > EXACT_UP_TO:
        return float(stats.wilcoxon(differences).pvalue)
    chances = np.ones(1)  # of each sum of the positive ranks, when every sign is a coin toss
    for rank in np.abs(doubled):
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    smaller_sum = min(doubled[doubled > 0].sum(), -doubled[doubled < 0].sum())
    return min(1.0, 2 * float(chances[: smaller_sum + 1].sum()))


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values)
    adjusted = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return list(map(float, np.minimum(adjusted, 1)[np.argsort(order)]))


def _differences(first: Floats, second: Floats) -> Floats:
    # 0.3 - 0.2 and 0.2 - 0.1 must tie.
    return np.round(first - second, 10)


def _signed_ranks(differences: Floats) -> Floats:
    untied = differences[differences != 0]
    return np.sign(untied) * stats.rankdata(np.abs(untied))
