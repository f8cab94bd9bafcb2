"""Which predicted spans equal or overlap which gold ones. No result depends on the order of spans."""

import numpy as np

from spanmill.spans import Ints, Mask, SpanArray, concatenated_ranges


def overlaps(gold: SpanArray, predicted: SpanArray) -> tuple[Ints, Ints]:
    """The gold and the predicted index of every pair of spans that share a token."""
    # Spans are ordered by start, so the running maximum of their ends can be searched too.
    first = np.searchsorted(np.maximum.accumulate(predicted.ends), gold.starts, side="right")
    last = np.maximum(np.searchsorted(predicted.starts, gold.ends), first)
    g, p = np.repeat(np.arange(len(gold)), last - first), concatenated_ranges(first, last)
    real = predicted.ends[p] > gold.starts[g]
    return g[real], p[real]


def match_one_to_one(g: Ints, p: Ints) -> tuple[Ints, Ints]:
    """The largest subset of the pairs (g, p) that uses no span twice."""
    contested = (np.bincount(g)[g] > 1) | (np.bincount(p)[p] > 1)
    if not contested.any():
        return g, p

    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import maximum_bipartite_matching

    graph = csr_array((np.ones(contested.sum(), bool), (g[contested], p[contested])))
    partner = maximum_bipartite_matching(graph, perm_type="column")
    matched = np.flatnonzero(partner >= 0)
    return np.concatenate([g[~contested], matched]), np.concatenate([p[~contested], partner[matched]])


def marked(size: int, indices: Ints) -> Mask:
    mask = np.zeros(size, bool)
    mask[indices] = True
    return mask
