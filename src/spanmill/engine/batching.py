"""Batches of items of like length, so that little is spent on padding."""

import numpy as np

from spanmill.spans import Ints


def sorted_batches(lengths: Ints, budget: int) -> list[Ints]:
    """The items' indices, in batches whose padded size is within `budget`, or that hold a single item."""
    return _fill(np.argsort(lengths, kind="stable"), lengths, budget)


def shuffled_batches(lengths: Ints, budget: int, random: np.random.Generator) -> list[Ints]:
    """As `sorted_batches`, with other members and another order on every call."""
    batches = _fill(np.argsort(lengths + random.random(len(lengths))), lengths, budget)
    return [batches[index] for index in random.permutation(len(batches))]


def _fill(order: Ints, lengths: Ints, budget: int) -> list[Ints]:
    batches, first = [], 0
    for position, length in enumerate(lengths[order].tolist()):
        if position > first and (position + 1 - first) * length > budget:
            batches.append(order[first:position])
            first = position
    return [*batches, order[first:]] if len(order) else []
