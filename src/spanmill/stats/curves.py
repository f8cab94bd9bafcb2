"""Intervals over seeds, and where a learning curve reaches a score."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean, stdev

from scipy.special import stdtrit

from spanmill.stats.bootstrap import Interval


def over_seeds(values: Sequence[float], alpha: float) -> Interval | None:
    """Student's interval for the mean. One value has none."""
    if len(values) < 2:
        return None
    mean = fmean(values)
    margin = float(stdtrit(len(values) - 1, 1 - alpha / 2)) * stdev(values) / len(values) ** 0.5
    return Interval(estimate=mean, low=mean - margin, high=mean + margin)


def cost_to_reach(costs: Sequence[float], scores: Sequence[float], target: float) -> float | None:
    """Where straight lines between the points first reach `target`, if they do."""
    if scores[0] >= target:
        return costs[0]
    for (left, low), (right, high) in pairwise(zip(costs, scores)):
        if high >= target:
            return left + (right - left) * (target - low) / (high - low)
    return None
