"""The learning curves of one corpus, as the numbers that their figure, tables and sentences share."""

from dataclasses import dataclass, fields, replace
from statistics import fmean
from typing import Any

from spanmill.results import CurveResult, Point, StudyResults
from spanmill.stats.bootstrap import Interval
from spanmill.stats.curves import over_seeds


@dataclass(frozen=True)
class Mean:
    value: float
    interval: Interval | None  # over seeds

    @property
    def is_clear(self) -> bool:
        """Of a difference."""
        return self.interval is not None and not self.interval.low <= 0 <= self.interval.high


@dataclass(frozen=True)
class Curves:
    corpus: str
    listed: list[CurveResult]
    alpha: float

    @property
    def done(self) -> list[CurveResult]:
        return [curve for curve in self.listed if curve.points]

    @property
    def random(self) -> list[CurveResult]:
        return [curve for curve in self.listed if curve.tagger == curve.system]

    def named(self, tagger: str | None) -> CurveResult | None:
        return next((curve for curve in self.done if curve.tagger == tagger), None)

    def f1(self, curve: CurveResult, size: str) -> Mean | None:
        return self._mean([point.micro_f1 for point in at(curve, size)])

    def gain(self, curve: CurveResult, over: CurveResult | None, size: str) -> Mean | None:
        """Seed by seed, since a seed gives every tagger the same sample."""
        theirs = {point.seed: point.micro_f1 for point in at(over, size)} if over else {}
        return self._mean([p.micro_f1 - theirs[p.seed] for p in at(curve, size) if p.seed in theirs])

    def _mean(self, values: list[float]) -> Mean | None:
        return Mean(fmean(values), over_seeds(values, self.alpha)) if values else None


def by_corpus(results: StudyResults) -> list[Curves]:
    corpora = dict.fromkeys(curve.corpus for curve in results.curves)
    return [Curves(c, [one for one in results.curves if one.corpus == c], results.alpha) for c in corpora]


def pooled(corpora: list[Curves]) -> Curves | None:
    """The mean over several corpora, seed by seed, of the points that all of them have."""
    if len(corpora) < 2:
        return None
    name, curves = f"mean of {len(corpora)} corpora", []
    for curve in corpora[0].done:
        alike: dict[tuple[str, int], list[Point]] = {}
        for other in filter(None, (one.named(curve.tagger) for one in corpora)):
            for point in other.points:
                alike.setdefault((point.size, point.seed), []).append(point)
        if points := [_mean_point(group) for group in alike.values() if len(group) == len(corpora)]:
            curves.append(replace(curve, corpus=name, points=points))
    return Curves(name, curves, corpora[0].alpha) if curves else None


def _mean_point(points: list[Point]) -> Point:
    numbers = [field.name for field in fields(Point) if field.name not in ("size", "seed")]
    means: dict[str, Any] = {key: fmean(getattr(point, key) for point in points) for key in numbers}
    return replace(points[0], **means)


def at(curve: CurveResult, size: str) -> list[Point]:
    return [point for point in curve.points if point.size == size]


def sizes_of(curves: list[CurveResult]) -> dict[str, float]:
    """The sizes that have a result, each with its mean number of sentences, from the smallest."""
    sentences = {p.size: fmean(q.sentences for q in at(c, p.size)) for c in curves for p in c.points}
    return dict(sorted(sentences.items(), key=lambda item: item[1]))


def size_name(size: str) -> str:
    return f"{int(size):,}" if size.isdecimal() else size
