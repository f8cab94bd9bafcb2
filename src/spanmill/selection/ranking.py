"""Which tagger is the most accurate, and how far behind the others are. Folds are paired."""

from collections.abc import Mapping, Sequence
from itertools import chain

from spanmill.results import Units
from spanmill.selection.records import Fit
from spanmill.stats.bootstrap import Interval, bootstrap

Fits = Mapping[str, Sequence[Fit]]  # each tagger's, from the first fold on


def f1_of(fits: Sequence[Fit]) -> Interval:
    resampled = bootstrap({"it": [_pooled(fits)]})
    return resampled.interval("it") if resampled else Interval(pooled_f1(fits), 0.0, 100.0)


def gaps(fits: Fits) -> dict[str, Interval | None]:
    """How far each tagger is behind the best, which comes first. The rest follow by that gap."""
    shared = min(map(len, fits.values()))
    best, *rest = sorted(fits, key=lambda name: -pooled_f1(fits[name][:shared]))
    for name in rest:  # two that have further folds in common are judged on those too
        best = name if _lead(fits[name], fits[best]).estimate > 0 else best
    behind = {name: _lead(fits[best], fits[name]) for name in fits if name != best}
    return {best: None} | dict(sorted(behind.items(), key=lambda item: item[1].estimate))


def is_measurably_worse(gap: Interval | None) -> bool:
    return gap is not None and gap.low > 0


def _lead(first: Sequence[Fit], second: Sequence[Fit]) -> Interval:
    first, second = first[: len(second)], second[: len(first)]
    resampled = bootstrap({"first": [_pooled(first)], "second": [_pooled(second)]})
    return (
        resampled.difference("first", "second")
        if resampled
        else Interval(pooled_f1(first) - pooled_f1(second), -100, 100)
    )


def _pooled(fits: Sequence[Fit]) -> Units:
    columns = zip(*((fit.units.gold, fit.units.predicted, fit.units.correct) for fit in fits))
    return Units(*(list(chain.from_iterable(column)) for column in columns))


def pooled_f1(fits: Sequence[Fit]) -> float:
    units = _pooled(fits)
    return 200 * sum(units.correct) / max(1, sum(units.gold) + sum(units.predicted))
