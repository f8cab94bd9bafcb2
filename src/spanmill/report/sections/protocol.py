"""What some cells add to their scores: transfers to other corpora, grid searches, and taggers' own counts."""

from statistics import fmean

from spanmill.report.blocks import BLANK, Cell, Group, Row, Section, Table, folded_if_long
from spanmill.report.numbers import count, with_spread
from spanmill.report.study import Study, macro, mean, micro, spread
from spanmill.results import TransferResult
from spanmill.runs import best_trial


def transfers(study: Study) -> Section:
    if not study.results.transfers:
        return Section("Transfer")
    header = ["Tagger", "Trained on", "Tested on", "Label map", "Micro-F1", "Macro-F1", "Precision", "Recall"]
    note = (
        "Mentions of a type that the tested corpus lacks are dropped, and those of a type that the model "
        "lacks are misses. These results are in no ranking."
    )
    rows = list(map(_transfer_row, study.results.transfers))
    return Section("Transfer", [Table("On another corpus", header, [Group(rows)], note, text_columns=4)])


def _transfer_row(transfer: TransferResult) -> Row:
    cell = transfer.result
    renamed = ", ".join(f"{old} to {new}" for old, new in transfer.labels.items())
    names: Row = [
        Cell(transfer.tagger, cell.absence or ""),
        transfer.trained_on,
        cell.corpus,
        renamed or BLANK,
    ]
    if not cell.seeds:
        return [*names, *[BLANK] * 4]
    scores = (with_spread(mean(cell, measure), spread(cell, measure)) for measure in (micro, macro))
    rates = mean(cell, lambda s: s.micro.precision), mean(cell, lambda s: s.micro.recall)
    return [*names, *(Cell(*score) for score in scores), *(f"{rate:.2f}" for rate in rates)]


def searches(study: Study) -> Section:
    groups = []
    for cell in study.finished:
        if trials := cell.seeds[0].search:
            chosen = best_trial(trials)
            rows: list[Row] = [[str(t), Cell(f"{t.validation_f1:.2f}", best=t is chosen)] for t in trials]
            groups.append(Group(rows, f"{cell.tagger} on {cell.corpus}"))
    note = "Each point was trained with the first seed. The one in bold was tested, with every seed."
    table = Table("Settings that were tried", ["Settings", "Validation F1"], groups, note)
    return Section("Grid search", [folded_if_long(table)] if groups else [])


def counts(study: Study) -> Section:
    groups = []
    for cell in [*study.finished, *(transfer.result for transfer in study.results.transfers)]:
        names = dict.fromkeys(name for seed in cell.seeds for name in seed.counts)
        rows = [[name, count(fmean(seed.counts.get(name, 0) for seed in cell.seeds))] for name in names]
        groups += [Group(rows, f"{cell.tagger} on {cell.corpus}")] if rows else []
    table = Table("While tagging the test split", ["What", "Count"], groups)
    return Section("Dropped and counted", [folded_if_long(table)] if groups else [])
