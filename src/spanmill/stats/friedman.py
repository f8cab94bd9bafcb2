"""Friedman's (1940) test and Nemenyi's (1963) follow-up. `ranks` is always (corpora, systems)."""

from collections.abc import Mapping
from itertools import permutations
from math import factorial, inf, sqrt

import numpy as np
from scipy import stats

from spanmill.spans import Floats
from spanmill.stats.records import Friedman

CHI_SQUARE_FROM = 10  # corpora; with fewer the approximation errs in both directions
MOST_TO_ENUMERATE = 2_000_000
SHUFFLES = 99_999


def friedman_test(ranks: Floats, alpha: float) -> Friedman | None:
    """Test ranks that do not all tie. None if even corpora that all agreed would not reach `alpha`."""
    n_corpora, n_systems = ranks.shape
    centred = ranks - (n_systems + 1) / 2
    # Sorting both ways also keeps the shuffles independent of the order of the user's rows and columns.
    unanimous = np.array(sorted(np.sort(centred).tolist()))
    observed, largest = _spread(centred.sum(axis=0)), _spread(unanimous.sum(axis=0))
    scale = (n_systems - 1) / np.square(centred).sum()
    chi_square_p, least_p = stats.chi2.sf([scale * observed, scale * largest], n_systems - 1)
    method, p = "chi-square", chi_square_p
    if n_corpora < CHI_SQUARE_FROM:
        exact = factorial(n_systems) ** (n_corpora - 1) <= MOST_TO_ENUMERATE
        method = "exact" if exact else "permutation"
        null = _every_spread(unanimous) if exact else np.append(_shuffled_spreads(unanimous), largest)
        p, least_p = np.mean(null >= observed), np.mean(null >= largest)
    if least_p > alpha:
        return None
    return Friedman(float(scale * observed), float(p), method, float(chi_square_p))


def _spread(rank_sums: Floats) -> Floats:
    """What the statistic grows with. Ranks are halves, so these floats are exact and safe to compare."""
    return np.square(rank_sums).sum(axis=-1)


def _every_spread(centred: Floats) -> Floats:
    # The first corpus stays as it is: renaming the systems changes no spread.
    first, *others = centred.astype(np.float32)
    sums = first[None]
    for row in others:
        orders = np.array(list(set(permutations(row.tolist()))), np.float32)
        sums = (sums[:, None] + orders).reshape(-1, len(row))
    return _spread(sums)


def _shuffled_spreads(centred: Floats) -> Floats:
    random = np.random.default_rng(0)
    sums = np.zeros((SHUFFLES, centred.shape[1]))
    for row in centred:
        sums += random.permuted(np.broadcast_to(row, sums.shape), axis=1)
    return _spread(sums)


def critical_difference(n_corpora: int, n_systems: int, alpha: float) -> float | None:
    """The gap in mean rank that Nemenyi's test asks for. None if no two ranks can be that far apart."""
    q = float(stats.studentized_range.ppf(1 - alpha, n_systems, inf))
    gap = q * sqrt(n_systems * (n_systems + 1) / (12 * n_corpora))
    return gap if gap < n_systems - 1 else None


def cliques(mean_ranks: Mapping[str, float], gap: float) -> list[list[str]]:
    """The maximal runs of two or more systems whose mean ranks, given best first, lie within `gap`."""
    names = list(mean_ranks)
    found: list[list[str]] = []
    for start, first in enumerate(names):
        run = [name for name in names[start:] if mean_ranks[name] - mean_ranks[first] <= gap]
        if len(run) > 1 and not (found and run[-1] in found[-1]):
            found.append(run)
    return found
