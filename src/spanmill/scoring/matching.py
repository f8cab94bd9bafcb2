"""Which predicted spans equal or overlap which gold ones. No result depends on the order of spans."""

from functools import cached_property

import numpy as np

from spanmill.spans import Ints, Mask, SpanArray, concatenated_ranges


class Matching:
    """Gold and predicted spans of the same sentences, and how the pairs (g, p) that overlap agree."""

    def __init__(self, gold: SpanArray, predicted: SpanArray) -> None:
        self.labels = tuple(sorted(gold.counts() | predicted.counts()))
        self.gold = gold = gold.with_labels(self.labels)
        self.predicted = predicted = predicted.with_labels(self.labels)
        self.g, self.p = g, p = overlaps(gold, predicted)
        self.same_type = gold.codes[g] == predicted.codes[p]
        self.same_tokens = (gold.starts[g] == predicted.starts[p]) & (gold.ends[g] == predicted.ends[p])
        self.exact_g, self.exact_p = self.pairs(self.same_type & self.same_tokens)

    @cached_property
    def is_flat(self) -> bool:
        return self.gold.is_flat() and self.predicted.is_flat()

    @cached_property
    def found(self) -> Mask:
        """The gold mentions that a prediction matches exactly."""
        return marked(len(self.gold), self.exact_g)

    @cached_property
    def unmatched(self) -> Mask:
        """The pairs of a lost gold mention and a wrong prediction."""
        correct = marked(len(self.predicted), self.exact_p)
        return ~self.found[self.g] & ~correct[self.p]

    def pairs(self, agree: Mask) -> tuple[Ints, Ints]:
        return match_one_to_one(self.g[agree], self.p[agree])

    def count(self, gold_buckets: Ints, predicted_buckets: Ints, size: int) -> list[list[int]]:
        """The numbers of gold, predicted and correct mentions in each bucket."""
        members = gold_buckets, predicted_buckets, gold_buckets[self.exact_g]
        return [np.bincount(buckets, minlength=size).tolist() for buckets in members]

    def count_by_unit(self, units: Ints) -> list[list[int]]:
        """The same for each unit of resampling. `units` numbers the sentences from 0."""
        return self.count(units[self.gold.sentences], units[self.predicted.sentences], units.max() + 1)

    def micro_f1(self) -> float:
        return 200 * len(self.exact_g) / max(1, len(self.gold) + len(self.predicted))


def micro_f1(gold: SpanArray, predicted: SpanArray) -> float:
    """The figure that training selects by. It stands apart so that new metrics retrain nothing."""
    return Matching(gold, predicted).micro_f1()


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
