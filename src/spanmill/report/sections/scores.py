"""The scores: a grid for each metric, then every result in full."""

from spanmill.report.blocks import (
    BLANK,
    Block,
    Bullets,
    Cell,
    Columns,
    Group,
    Row,
    Section,
    Table,
    folded_if_long,
)
from spanmill.report.numbers import signed, span_of, with_spread
from spanmill.report.study import METRICS, Measure, Study, macro, mean, micro, spread
from spanmill.results import CellResult
from spanmill.stats.words import counted, listed


def section(study: Study) -> Section:
    if not study.results.cells:
        return Section("Scores")
    blocks: list[Block] = [
        "Micro-F1 counts every mention alike and macro-F1 every type alike, so rare types sway macro-F1. "
        "The best score on each corpus is in bold."
    ]
    if study.finished and len(study.corpora) > 1 and len(study.taggers) > 1:
        blocks.append(Columns(grids(study)))
        blocks += [Bullets(gaps)] if (gaps := _gaps(study)) else []
    tables = [table for table in (_in_full(study), _beside_published(study)) if len(table)]
    return Section("Scores", [*blocks, *map(folded_if_long, tables)])


def grids(study: Study) -> list[Table]:
    """For each metric, a row for each corpus and a column for each tagger."""
    return [
        Table(
            name, ["Corpus", *study.taggers], [Group([_grid_row(study, c, measure) for c in study.corpora])]
        )
        for name, measure in METRICS.items()
    ]


def _gaps(study: Study) -> list[str]:
    """Why the grids have empty cells. Taggers that have the same gaps share a sentence."""
    taggers: dict[tuple[str, str], list[str]] = {}
    for tagger in study.taggers:
        corpora: dict[str, list[str]] = {}
        for corpus, row in study.listed.items():
            why = (
                row[tagger].absence
                if tagger in row
                else study.results.left_out.get(tagger, "not in this study")
            )
            if why:
                corpora.setdefault(why.rstrip("."), []).append(corpus)
        for why, names in corpora.items():
            taggers.setdefault((listed(names, "or"), why), []).append(tagger)
    return [f"No score for {listed(who, 'or')} on {where}: {why}." for (where, why), who in taggers.items()]


def _grid_row(study: Study, corpus: str, measure: Measure) -> Row:
    row = study.done.get(corpus, {})
    return [corpus, *(_score(study, row[t], measure) if t in row else BLANK for t in study.taggers)]


def _score(study: Study, cell: CellResult, measure: Measure) -> Cell:
    text, note = with_spread(mean(cell, measure), spread(cell, measure))
    return Cell(text, note, best=cell.tagger in study.leaders(cell.corpus, measure))


def _in_full(study: Study) -> Table:
    header = ["Tagger", "Micro-F1", f"{study.level} interval", "Macro-F1"]
    header += ["Precision", "Recall", "Validation F1", "Seeds"]
    groups = []
    for corpus, cells in study.listed.items():
        rows = [_full_row(study, cells[tagger]) for tagger in study.standings(corpus)]
        absent = [Cell(t, cell.absence or "not run") for t, cell in cells.items() if not cell.seeds]
        rows += [[name, *[BLANK] * (len(header) - 1)] for name in absent]
        groups += [Group(rows, corpus)] if rows else []
    return Table("Every result in full", header, groups, _footnote(study))


def _full_row(study: Study, cell: CellResult) -> Row:
    interval = study.interval(cell.corpus, cell.tagger)
    validation = [seed.validation_f1 for seed in cell.seeds if seed.validation_f1 is not None]
    return [
        cell.tagger,
        _score(study, cell, micro),
        span_of(interval) if interval else BLANK,
        _score(study, cell, macro),
        f"{mean(cell, lambda scores: scores.micro.precision):.2f}",
        f"{mean(cell, lambda scores: scores.micro.recall):.2f}",
        f"{sum(validation) / len(validation):.2f}" if validation else BLANK,
        str(len(cell.seeds)),
    ]


def _beside_published(study: Study) -> Table:
    groups = []
    for corpus, cells in study.done.items():
        figures, rows = study.results.published.get(corpus, {}), []
        for tagger in filter(figures.__contains__, study.standings(corpus)):
            ours, (theirs, source) = mean(cells[tagger], micro), figures[tagger]
            rows.append([tagger, source, f"{theirs:.2f}", f"{ours:.2f}", signed(ours - theirs)])
        groups += [Group(rows, corpus)] if rows else []
    header = ["Tagger", "Source", "Published", "This study", "Difference"]
    note = "Each source had its own resources and training budget, so its figure is a guide and not a test."
    return Table("Micro-F1 beside published figures", header, groups, note, text_columns=2)


def _footnote(study: Study) -> str:
    note = "The interval, precision, recall and validation F1 are micro-averaged."
    if (most := max((len(cell.seeds) for cell in study.finished), default=0)) > 1:
        note += f" Scores are means over up to {counted(most, 'seed')}; ± is their standard deviation."
    return note
