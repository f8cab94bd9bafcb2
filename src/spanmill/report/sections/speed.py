"""What accuracy costs in speed and size."""

from spanmill.report.blocks import BLANK, Block, Cell, Columns, Figure, Fold, Group, Row, Section, Table
from spanmill.report.figures import speed_plot
from spanmill.report.numbers import rounded, size
from spanmill.report.study import Study
from spanmill.report.tradeoff import Tradeoff, tradeoff
from spanmill.results import CellResult
from spanmill.stats.words import counted, listed


def section(study: Study) -> Section:
    timings = tradeoff(study)
    if not timings.points:
        return Section("Speed", ["Speed has not been measured."] if study.finished else [])
    views: list[Block] = [_averages(timings)]
    if len(timings.points) > 1:
        note = (
            "Up and to the right is better. No tagger is both faster and more accurate than one on the line."
        )
        views.insert(0, Figure("speed", "Accuracy against speed", speed_plot("speed", timings), note))
    introduction = (
        f"Tagging the test split of {listed(timings.corpora)}, after the model has loaded: "
        "its first 5,000 sentences, or as many as take about ten seconds."
    )
    if timings.left_out:
        introduction += f" Not timed on all of these, and so left out: {listed(timings.left_out)}."
    by_corpus = [Fold("Speed on each corpus", [_by_corpus(study)])] if len(study.done) > 1 else []
    return Section("Speed", [introduction, Columns(views), *by_corpus])


def _averages(timings: Tradeoff) -> Table:
    best, fastest = timings.points[0].f1, max(point.words_per_second for point in timings.points)
    rows: list[Row] = [
        [
            point.tagger,
            Cell(f"{point.f1:.1f}", best=point.f1 == best),
            Cell(rounded(point.words_per_second), best=point.words_per_second == fastest),
            size(point.model_bytes),
        ]
        for point in timings.points
    ]
    note = f"Speed is a geometric mean. {_hardware(timings)}"
    return Table("Averages", ["Tagger", "Micro-F1", "Words/s", "Model"], [Group(rows)], note)


def _hardware(timings: Tradeoff) -> str:
    users: dict[str, list[str]] = {}
    for point in timings.points:
        for machine, threads in point.hardware:
            users.setdefault(f"{machine} with {counted(threads, 'thread')}", []).append(point.tagger)
    if timings.one_machine():
        return f"Measured on {next(iter(users))}."
    return " ".join(f"On {machine}: {', '.join(taggers)}." for machine, taggers in users.items())


def _by_corpus(study: Study) -> Table:
    def speed(cell: CellResult | None) -> str:
        return rounded(cell.speed.words_per_second) if cell and cell.speed else BLANK

    rows = [[corpus, *(speed(row.get(t)) for t in study.taggers)] for corpus, row in study.done.items()]
    return Table("Words per second", ["Corpus", *study.taggers], [Group(rows)])
