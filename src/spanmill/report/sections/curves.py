"""Learning curves: what each tagger reaches with how many labels."""

from collections.abc import Callable
from dataclasses import replace

from spanmill.report.blocks import (
    BLANK,
    Block,
    Bullets,
    Cell,
    Columns,
    Figure,
    Fold,
    Group,
    Row,
    Section,
    Table,
)
from spanmill.report.curve_figure import curve_plot
from spanmill.report.curves import Curves, Mean, at, by_corpus, pooled, size_name, sizes_of
from spanmill.report.numbers import count
from spanmill.report.sections.curve_findings import findings, points
from spanmill.report.study import Study
from spanmill.results import CurveResult

_MOST_CURVES = 6  # in one figure


def section(study: Study) -> Section:
    results, corpora = study.results, by_corpus(study.results)
    if not corpora:
        return Section("Learning curves")
    blocks: list[Block] = [
        f"Each point is micro-F1 on the {results.curve_split} split, after learning from a sample of train "
        "with no validation data. A seed draws the sample, which is the same for every tagger, and seeds the "
        f"training. Scores are means over seeds, and ± gives Student's {study.level} interval, which is not "
        "adjusted for the number of comparisons. A k-shot sample has at least k mentions of each type."
    ]
    systems = list(dict.fromkeys(curve.system for curve in results.curves))
    mean = pooled(corpora)
    for curves in [mean, *corpora] if mean else corpora:
        shown = _corpus(curves, results.baseline, systems, study.level)
        blocks.append(Fold(curves.corpus, shown, open=mean is None or curves is mean))
    return Section("Learning curves", blocks)


def _corpus(curves: Curves, baseline: str | None, systems: list[str], level: str) -> list[Block]:
    blocks: list[Block] = [Bullets(findings(curves, baseline))]
    note = f"Upright lines are {level} intervals, where there are several seeds."
    drawings = {
        "curves": ("Micro-F1", _leading(curves, baseline)),
        "suggested": ("Suggested against random", _paired(curves)),
    }
    figures = []
    for kind, (title, drawn) in drawings.items():
        if drawn:
            name = f"{kind}-{curves.corpus.replace(' ', '-')}"
            svg = curve_plot(name, replace(curves, listed=drawn), systems)
            figures.append(Figure(name, f"{title}: {curves.corpus}", svg, note))
    blocks += [Columns(figures)] if figures else []
    tables = _scores(curves), _gains(curves, curves.named(baseline)), _rounds(curves)
    return blocks + [table for table in tables if len(table)]


def _leading(curves: Curves, baseline: str | None) -> list[CurveResult]:
    """Of too many to tell apart, the baseline and those that are among the highest at some size."""
    random = [curve for curve in curves.random if curve.points]
    if len(random) <= _MOST_CURVES:
        return random
    shown = {baseline}
    for size in sizes_of(random):
        means = {curve.tagger: mean.value for curve in random if (mean := curves.f1(curve, size))}
        shown.update(sorted(means, key=means.__getitem__)[-2:])
    return [curve for curve in random if curve.tagger in shown]


def _paired(curves: Curves) -> list[CurveResult]:
    suggesting = {curve.system for curve in curves.done if curve.tagger != curve.system}
    return [curve for curve in curves.done if curve.system in suggesting]


def _scores(curves: Curves) -> Table:
    sizes = sizes_of(curves.random)
    best = {s: max(m.value for c in curves.random if (m := curves.f1(c, s))) for s in sizes}

    def cell(curve: CurveResult, size: str) -> Cell | str:
        mean = curves.f1(curve, size)
        return _cell(mean, "{:.1f}".format, best=mean is not None and mean.value == best[size])

    rows: list[Row] = [[Cell(c.tagger, c.absence or ""), *(cell(c, s) for s in sizes)] for c in curves.random]
    shots = [
        f"{size} is {count(n)} sentences on average." for size, n in sizes.items() if not size.isdecimal()
    ]
    note = " ".join(["The highest at each size is in bold.", *shots])
    return Table(
        "Micro-F1 by labelled sentences",
        ["Tagger", *map(size_name, sizes)],
        [Group(rows * bool(sizes))],
        note,
    )


def _gains(curves: Curves, baseline: CurveResult | None) -> Table:
    sizes, rows = sizes_of([baseline] if baseline else []), list[Row]()
    for curve in curves.random:
        gains = [curves.gain(curve, baseline, size) for size in sizes]
        rows += [[curve.tagger, *map(_gain, gains)]] if curve is not baseline and any(gains) else []
    title = f"Difference from {baseline.tagger if baseline else ''}"
    note = "Paired by seed. A difference whose interval leaves out zero is in bold."
    return Table(title, ["Tagger", *map(size_name, sizes)], [Group(rows)], note)


def _rounds(curves: Curves) -> Table:
    groups = []
    for chosen in (curve for curve in curves.done if curve.tagger != curve.system):
        random, rows = curves.named(chosen.system), list[Row]()
        for size in filter(str.isdecimal, sizes_of([chosen, random] if random else [chosen])):
            both = [*_spent(curves, chosen, size), *_spent(curves, random, size)]
            rows.append([size_name(size), *both, _gain(curves.gain(chosen, random, size))])
        groups.append(Group(rows, chosen.system))
    header = ["Sentences", "Suggested: words", "F1", "Random: words", "F1", "Difference"]
    note = "The first round is random. Words count the labelling work, which long sentences make greater."
    return Table("Suggested sentences against random ones", header, groups, note)


def _spent(curves: Curves, curve: CurveResult | None, size: str) -> Row:
    if not (curve and (own := at(curve, size))):
        return [BLANK, BLANK]
    return [f"{sum(p.words for p in own) / len(own):,.0f}", _cell(curves.f1(curve, size), "{:.1f}".format)]


def _gain(mean: Mean | None) -> Cell | str:
    return _cell(mean, points, best=mean is not None and mean.is_clear)


def _cell(mean: Mean | None, spelt: Callable[[float], str], *, best: bool = False) -> Cell | str:
    if mean is None:
        return BLANK
    return Cell(spelt(mean.value), f"± {mean.interval.high - mean.value:.1f}" if mean.interval else "", best)
