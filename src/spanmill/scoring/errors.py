"""Sorts the mistakes into kinds."""

from collections import Counter, defaultdict

import numpy as np

from spanmill.scoring.matching import Matching, marked
from spanmill.scoring.records import Errors
from spanmill.spans import Mask


def errors_of(matching: Matching) -> Errors:
    gold, predicted, g, p = matching.gold, matching.predicted, matching.g, matching.p
    lost = ~matching.found
    blamed = matching.unmatched if matching.is_flat else _closest(matching, matching.unmatched)
    retyped = blamed & matching.same_tokens

    # Each lost mention takes the first of these that applies to it.
    counts = []
    for pairs in (retyped, blamed & matching.same_type, blamed):
        applies = lost & marked(len(gold), g[pairs])
        counts.append(int(applies.sum()))
        lost &= ~applies

    confusions: dict[str, dict[str, int]] = {}
    swaps = Counter(zip(gold.codes[g[retyped]].tolist(), predicted.codes[p[retyped]].tolist()))
    for (true, guessed), count in sorted(swaps.items()):
        confusions.setdefault(matching.labels[true], {})[matching.labels[guessed]] = count
    spurious = ~marked(len(predicted), np.concatenate([matching.exact_p, p[blamed]]))
    return Errors(counts[0], counts[1], counts[2], int(lost.sum()), int(spurious.sum()), confusions)


def _closest(matching: Matching, pairs: Mask) -> Mask:
    """A span may be a near miss of several that lie side by side, but of only one of several that nest."""
    index = np.flatnonzero(pairs)
    g, p = matching.g[index], matching.p[index]
    starts = np.stack([matching.gold.starts[g], matching.predicted.starts[p]], axis=1)
    ends = np.stack([matching.gold.ends[g], matching.predicted.ends[p]], axis=1)
    shared = (ends.min(axis=1) - starts.max(axis=1)) / (ends.max(axis=1) - starts.min(axis=1))
    order = np.lexsort((~matching.same_type[index], -shared))

    kept = np.zeros_like(pairs)
    # For each span, the tokens of the other side's spans that it is paired with.
    of_gold: dict[int, set[int]] = defaultdict(set)
    of_predicted: dict[int, set[int]] = defaultdict(set)
    for pair, true, guess, firsts, lasts in zip(*(x[order].tolist() for x in (index, g, p, starts, ends))):
        true_tokens, guessed_tokens = map(range, firsts, lasts)
        if of_gold[true].isdisjoint(guessed_tokens) and of_predicted[guess].isdisjoint(true_tokens):
            of_gold[true].update(guessed_tokens)
            of_predicted[guess].update(true_tokens)
            kept[pair] = True
    return kept
