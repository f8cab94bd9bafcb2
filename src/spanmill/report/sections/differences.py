"""On each corpus, how far the leader is ahead of the others."""

from spanmill.report.blocks import Cell, Group, Row, Section, Table, Whisker, folded_if_long
from spanmill.report.numbers import signed
from spanmill.report.study import Study
from spanmill.stats.bootstrap import Interval


def section(study: Study) -> Section:
    leads = {corpus: found for corpus in study.done if (found := study.leads(corpus))}
    if not leads:
        return Section("Differences")
    ends = [end for found in leads.values() for lead in found.values() for end in (lead.low, lead.high)]
    axis = min(-1.0, *ends), max(1.0, *ends)
    groups = [
        Group([_row(*item, axis) for item in found.items()], corpus, f"lead of {study.standings(corpus)[0]}")
        for corpus, found in leads.items()
    ]
    note = (
        "The intervals are not adjusted for their number. They cover the luck of the test split, "
        "not the luck of training."
    )
    table = Table("Lead in micro-F1", ["Over", "Points", f"{study.level} interval"], groups, note)
    introduction = (
        "On each corpus, the top tagger is compared with every other on the same resamples of the test "
        "split. A lead is clear, and in bold, when its whole interval lies above zero."
    )
    return Section("Differences", [introduction, folded_if_long(table)])


def _row(rival: str, lead: Interval, axis: tuple[float, float]) -> Row:
    left, right = axis
    whisker = Whisker(*((value - left) / (right - left) for value in (lead.low, lead.estimate, lead.high, 0)))
    return [
        rival,
        Cell(signed(lead.estimate), best=lead.low > 0),
        Cell(f"{signed(lead.low)} to {signed(lead.high)}", whisker=whisker),
    ]
