"""Ranks across corpora, and what the tests make of them."""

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
from spanmill.report.figures import rank_diagram
from spanmill.report.study import Study
from spanmill.stats import Comparison
from spanmill.stats.records import Pair
from spanmill.stats.words import differ, findings


def section(study: Study) -> Section:
    by_micro = study.comparisons["Micro-F1"]
    if len(by_micro.mean_ranks) < 2:
        return Section("Ranks")
    if len(by_micro.corpora) < 2:
        return Section("Ranks", [" ".join(by_micro.notes)])
    notes = dict.fromkeys(note for comparison in study.comparisons.values() for note in comparison.notes)
    blocks: list[Block] = [
        Columns([_diagram(metric, comparison) for metric, comparison in study.comparisons.items()]),
        Bullets(list(notes)),
        Fold("Every pair", [_pairs(metric, comparison) for metric, comparison in study.comparisons.items()]),
    ]
    return Section("Ranks", [_legend(study), *blocks])


def _legend(study: Study) -> str:
    legend = "Each corpus ranks the taggers, and the diagrams show the mean of those ranks."
    if any(comparison.critical_difference for comparison in study.comparisons.values()):
        legend += (
            " A thick bar joins taggers that Nemenyi's test cannot tell apart. "
            "To be told apart, two must differ by more than the critical difference (CD)."
        )
    return legend


def _diagram(metric: str, comparison: Comparison) -> Figure:
    name = f"ranks-{metric.lower()}"
    note = " ".join(findings(comparison)) or "No test was possible, so this order is only a description."
    return Figure(name, f"Mean rank by {metric.replace('M', 'm')}", rank_diagram(name, comparison), note)


def _pairs(metric: str, comparison: Comparison) -> Table:
    header = ["Pair", "Won–tied–lost", "Rank gap", "Wilcoxon p", "Holm p", "Told apart by"]
    note = "A dash in place of p means that the test could not reach alpha on so few corpora."
    note += "" if differ(comparison) else " No pair is told apart unless the overall test finds a difference."
    return Table(metric, header, [Group([_pair(comparison, pair) for pair in comparison.pairs])], note)


def _pair(comparison: Comparison, pair: Pair) -> Row:
    tests = {"Nemenyi": comparison.separated_by_nemenyi, "Wilcoxon": comparison.separated_by_wilcoxon}
    apart = [test for test, found in tests.items() if {pair.first, pair.second} in map(set, found)]
    return [
        f"{pair.first} vs {pair.second}",
        f"{pair.wins}–{pair.ties}–{pair.losses}",
        f"{comparison.mean_ranks[pair.second] - comparison.mean_ranks[pair.first]:.2f}",
        *(BLANK if p is None else f"{p:.3g}" for p in (pair.p, pair.holm_p)),
        Cell(" and ".join(apart) or "no test", best=bool(apart)),
    ]
