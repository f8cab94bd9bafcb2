import tracemalloc

import numpy as np
import pytest
from scipy import stats

from spanmill.errors import SpanmillError
from spanmill.results import Units
from spanmill.stats.bootstrap import Interval, bootstrap


def units(skill, seed=0, size=300):
    gold = np.random.default_rng(0).integers(0, 4, size)
    random = np.random.default_rng(seed)
    correct = random.binomial(gold, skill)
    return Units(gold.tolist(), (correct + random.binomial(1, 0.3, size)).tolist(), correct.tolist())


def f1(gold, predicted, correct, axis=-1):
    return 200 * np.sum(correct, axis) / (np.sum(gold, axis) + np.sum(predicted, axis))


def test_intervals_agree_with_scipy():
    a, b = units(0.8, 1), units(0.7, 2)
    found = bootstrap({"a": [a], "b": [b]}).difference("a", "b", alpha=0.1)
    columns = (*vars(a).values(), *vars(b).values())

    def lead(*counts, axis=-1):
        return f1(*counts[:3], axis) - f1(*counts[3:], axis)

    expected = stats.bootstrap(columns, lead, paired=True, confidence_level=0.9, method="percentile", rng=1)
    assert found.estimate == pytest.approx(lead(*columns))
    assert (found.low, found.high) == pytest.approx(tuple(expected.confidence_interval), abs=0.3)


def test_resamples_are_paired():
    assert bootstrap({"a": [units(0.8)], "b": [units(0.8)]}).difference("a", "b") == Interval(0, 0, 0)


def test_seeds_are_averaged_inside_each_resample():
    a, b = units(0.8, 1), units(0.6, 2)
    result = bootstrap({"a": [a], "b": [b], "both": [a, b], "repeated": [a] * 4})
    assert result.resampled["both"] == pytest.approx((result.resampled["a"] + result.resampled["b"]) / 2)
    assert result.interval("repeated") == result.interval("a")


def test_an_interval_depends_on_the_seed_and_not_on_the_other_taggers():
    alone = bootstrap({"a": [units(0.8)]}).interval("a")
    assert alone == bootstrap({"b": [units(0.5)], "a": [units(0.8)]}).interval("a")
    assert alone != bootstrap({"a": [units(0.8)]}, seed=1).interval("a")


def test_a_split_without_mentions_scores_zero():
    assert bootstrap({"a": [Units([0] * 20, [0] * 20, [0] * 20)]}).interval("a") == Interval(0, 0, 0)


def test_a_tiny_split_gets_no_interval():
    assert bootstrap({"a": [units(0.8, size=9)]}) is None


def test_different_splits_cannot_be_paired():
    with pytest.raises(SpanmillError, match="different test data"):
        bootstrap({"a": [units(0.8)], "b": [units(0.8, size=200)]})


def test_memory_does_not_grow_with_the_resamples():
    runs = {"a": [units(0.8, size=250_000)]}
    tracemalloc.start()
    bootstrap(runs, resamples=200)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60e6
