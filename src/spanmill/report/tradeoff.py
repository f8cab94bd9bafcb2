"""Accuracy against speed, averaged over corpora that the taggers have in common."""

from dataclasses import dataclass
from statistics import fmean, geometric_mean

from spanmill.report.study import Study
from spanmill.stats.missing import largest_block


@dataclass(frozen=True)
class Point:
    tagger: str
    f1: float
    words_per_second: float
    model_bytes: float
    hardware: tuple[tuple[str, int], ...]  # each machine that it was timed on, with the number of threads


@dataclass(frozen=True)
class Tradeoff:
    corpora: list[str]
    points: list[Point]  # the most accurate first
    left_out: list[str]  # taggers that were timed, but not on all of these corpora

    def frontier(self) -> list[Point]:
        """The taggers that no other matches on both counts while beating them on one."""
        return [p for p in self.points if not any(_beats(other, p) for other in self.points)]

    def one_machine(self) -> bool:
        return len({machine for point in self.points for machine in point.hardware}) == 1


def tradeoff(study: Study) -> Tradeoff:
    timed = {
        corpus: {t: c.speed.words_per_second for t, c in row.items() if c.speed and c.speed.words_per_second}
        for corpus, row in study.done.items()
    }
    block = largest_block(timed)
    points = [_point(study, tagger, block.corpora) for tagger in block.systems]
    return Tradeoff(block.corpora, sorted(points, key=lambda point: -point.f1), block.left_out_systems)


def _point(study: Study, tagger: str, corpora: list[str]) -> Point:
    cells = [study.done[corpus][tagger] for corpus in corpora]
    speeds = [cell.speed for cell in cells if cell.speed]
    return Point(
        tagger,
        f1=study.average(tagger, corpora),
        words_per_second=geometric_mean(speed.words_per_second for speed in speeds),
        model_bytes=fmean(speed.model_bytes for speed in speeds),
        hardware=tuple(sorted({(speed.hardware, speed.threads) for speed in speeds})),
    )


def _beats(first: Point, second: Point) -> bool:
    gains = first.f1 - second.f1, first.words_per_second - second.words_per_second
    return min(gains) >= 0 and max(gains) > 0
