"""Batches of items of like length, so that little is spent on padding."""

import numpy as np

from spanmill.spans import Ints


def even_batches(lengths: Ints, budget: int, step: int) -> list[tuple[Ints, int]]:
    """For tagging: the items' indices in batches of about `budget`, each with the width to pad it to.

    An item's width is its own length rounded up to `step`, so its batch mates have no say in it.
    """
    widths = -(-lengths // step) * step
    batches: list[tuple[Ints, int]] = []
    for width in np.unique(widths)[::-1].tolist():
        items = np.flatnonzero(widths == width)
        batches += [(part, width) for part in np.array_split(items, -(-len(items) // rows_of(width, budget)))]
    return batches


def rows_of(width: int, budget: int) -> int:
    return max(1, budget // width)


def shuffled_batches(lengths: Ints, budget: int, random: np.random.Generator) -> list[Ints]:
    """For training: batches whose padded size is within `budget`, drawn anew on every call."""
    batches = _fill(np.argsort(lengths + random.random(len(lengths))), lengths, budget)
    return [batches[index] for index in random.permutation(len(batches))]


def _fill(order: Ints, lengths: Ints, budget: int) -> list[Ints]:
    batches, first = [], 0
    for position, length in enumerate(lengths[order].tolist()):
        if position > first and (position + 1 - first) * length > budget:
            batches.append(order[first:position])
            first = position
    return [*batches, order[first:]] if len(order) else []
