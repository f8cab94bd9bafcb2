"""The recommendation, and its reasons in plain words."""

import math
from collections.abc import Iterator, Sequence

from spanmill.corpora.folds import FOLDS
from spanmill.models.manifest import Mentions
from spanmill.scoring.scores import tally
from spanmill.selection.race import Race
from spanmill.selection.ranking import f1_of, is_measurably_worse, pooled_f1
from spanmill.selection.records import Candidate, Fit, Point
from spanmill.stats.bootstrap import Interval

SMALL_GAP = 1.0  # points of F1. With few labels, a large gap may be unproven and yet real
CLEARLY_FASTER = 1.5
_WEAK_TYPE = 15.0  # points of F1 below the whole
_FEWEST_MENTIONS = 20  # for a type's F1 to mean anything


def candidates_of(race: Race, words: int) -> list[Candidate]:
    """The most accurate first, with the hours that each would take to tag so many words."""
    return [_candidate(tagger, race.fits[tagger], gap, words) for tagger, gap in race.behind.items()]


def _candidate(tagger: str, fits: list[Fit], gap: Interval | None, words: int) -> Candidate:
    speed = fits[0].words_per_second
    assert speed, "the first fold is timed"
    return Candidate(
        tagger=tagger,
        folds=len(fits),
        f1=f1_of(fits),
        behind_best=gap,
        types=_summed(fits),
        words_per_second=speed,
        hours=words / speed / 3600,
    )


def curves_of(race: Race) -> dict[str, list[Point]]:
    return {
        t: [Point(fit.sentences, pooled_f1([fit])) for fit in fits] for t, fits in race.curves.items() if fits
    }


def recommended(candidates: Sequence[Candidate]) -> Candidate:
    """The most accurate, unless one that is clearly faster is close and not measurably worse."""
    best = candidates[0]
    close = [
        c
        for c in candidates
        if c.behind_best and not is_measurably_worse(c.behind_best) and c.behind_best.estimate <= SMALL_GAP
    ]
    return min(
        (c for c in close if best.hours / c.hours >= CLEARLY_FASTER), key=lambda c: c.hours, default=best
    )


def advice(candidates: Sequence[Candidate], curves: dict[str, list[Point]]) -> list[str]:
    chosen = recommended(candidates)
    f1 = span(forecast(chosen.f1, curves[chosen.tagger]))
    expected = f"Use {chosen.tagger}. On new text labelled like yours, expect an F1 of about {f1}."
    rivals = *_rivals(chosen, candidates), *_promising(chosen.tagger, curves)
    return [expected, *rivals, *_more_labels(curves[chosen.tagger]), *_weak_types(chosen)]


def forecast(folds: Interval, curve: list[Point]) -> Interval:
    """The last model's further data gains between nothing and what the curve's slope promises."""
    if len(curve) < 2 or curve[-1].sentences <= curve[-2].sentences:
        return folds
    before, last = curve[-2:]
    gain = max(0.0, last.f1 - before.f1) * math.log(FOLDS / (FOLDS - 1), last.sentences / before.sentences)
    return Interval(min(100.0, folds.estimate + gain / 2), folds.low, min(100.0, folds.high + gain))


def span(interval: Interval) -> str:
    return f"{interval.estimate:.1f} ({interval.low:.1f} to {interval.high:.1f})"


def _rivals(chosen: Candidate, candidates: Sequence[Candidate]) -> Iterator[str]:
    best = candidates[0]
    for other in candidates:
        if other.behind_best and (ratio := best.hours / other.hours) >= CLEARLY_FASTER:
            times = f"{ratio:.1f}" if ratio < 10 else f"{ratio:,.0f}"
            speed = f"{other.tagger} is {times} times as fast as {best.tagger}"
            gap = f"{span(other.behind_best)} points behind"
            if is_measurably_worse(other.behind_best):
                yield f"{speed}, but measurably worse: {gap}."
            elif other is chosen or other.behind_best.estimate <= SMALL_GAP:
                yield f"{speed}, and not measurably worse: {gap}."
            else:
                yield f"{speed}, and not measurably worse, though it may well be: {gap}."


def _promising(chosen: str, curves: dict[str, list[Point]]) -> Iterator[str]:
    for tagger, curve in curves.items():
        if len(curve) >= len(curves[chosen]):
            continue
        if (lead := curve[-1].f1 - curves[chosen][len(curve) - 1].f1) > SMALL_GAP:
            ahead = f"{lead:.1f} points ahead on {curve[-1].sentences:,} sentences"
            yield f"A larger --budget may pay: {tagger} did not fit, but was {ahead}."


def _more_labels(curve: list[Point]) -> Iterator[str]:
    if len(curve) > 1:
        before, last = curve[-2:]
        gain = last.f1 - before.f1
        outlook = "More labels are likely to help" if gain > 2 * SMALL_GAP else "More labels may add little"
        sizes = f"from {before.sentences:,} to {last.sentences:,} sentences"
        yield f"{outlook}: {sizes}, F1 moved by {gain:+.1f}."


def _weak_types(chosen: Candidate) -> Iterator[str]:
    f1 = {
        label: tally(n.gold, n.predicted, n.correct, beta=1).f1
        for label, n in chosen.types.items()
        if n.gold >= _FEWEST_MENTIONS
    }
    weakest_first = sorted(f1, key=f1.__getitem__)
    if weak := [label for label in weakest_first if f1[label] < chosen.f1.estimate - _WEAK_TYPE]:
        named = ", ".join(f"{label} (F1 {f1[label]:.0f})" for label in weak)
        yield f"{chosen.tagger} is much weaker on {named}."
    if rare := [label for label in chosen.types if label not in f1]:
        yield f"Too few mentions to judge: {', '.join(rare)}. `spanmill check` shows where they are."


def _summed(fits: Sequence[Fit]) -> dict[str, Mentions]:
    counts: dict[str, list[tuple[int, int, int]]] = {}
    for label, n in (item for fit in fits for item in fit.types.items()):
        counts.setdefault(label, []).append((n.gold, n.predicted, n.correct))
    return {label: Mentions(*map(sum, zip(*counts[label]))) for label in sorted(counts)}
