"""How deep mentions lie inside one another.

A mention holds another when it covers all of its tokens and more. So two types on the same tokens do
not hold each other, and neither do mentions that cross.
"""

import numpy as np

from spanmill.scoring.matching import marked, overlaps
from spanmill.spans import NO_TYPES, Ints, SpanArray

DEPTHS = ("1", "2", "3 or more")


def holdings(spans: SpanArray) -> tuple[Ints, Ints]:
    """The outer and the inner index of every pair in which one mention holds the other."""
    if spans.is_flat():
        return np.arange(0), np.arange(0)
    a, b = overlaps(spans, spans)
    starts, ends, lengths = spans.starts, spans.ends, spans.ends - spans.starts
    real = np.array([label not in NO_TYPES for label in spans.labels])[spans.codes]
    holds = (starts[a] <= starts[b]) & (ends[b] <= ends[a]) & (lengths[a] > lengths[b]) & real[a] & real[b]
    return a[holds], b[holds]


def depths(spans: SpanArray) -> Ints:
    """Each mention's place in `DEPTHS`: one more than that of the deepest mention that holds it."""
    outer, inner = holdings(spans)
    held = marked(len(spans), inner)
    return held.astype(np.int64) + marked(len(spans), inner[held[outer]])
