"""Macro-F1 beside the survey's table, where the names of both the corpus and the tagger match."""

from spanmill.report.blocks import BLANK, Block, Cell, Group, Row, Section, Table
from spanmill.report.numbers import signed
from spanmill.report.study import Study, macro, mean
from spanmill.report.survey import CITATION, survey_scores


def section(study: Study) -> Section:
    ours = {
        corpus: {tagger: mean(cell, macro) for tagger, cell in row.items()}
        for corpus, row in study.done.items()
        if survey_scores(corpus)
    }
    if not ours:
        return Section("Beside the survey")
    blocks: list[Block] = [
        f"The survey is {CITATION}, which gives macro-F1. It had its own copies of the corpora and its own "
        "training budgets, so its figures are a guide and not a test.",
        _best(ours),
    ]
    return Section(
        "Beside the survey", blocks + [table for table in [_same_systems(study, ours)] if len(table)]
    )


def _best(ours: dict[str, dict[str, float]]) -> Table:
    rows: list[Row] = []
    ahead = 0
    for corpus, own in ours.items():
        theirs = survey_scores(corpus)
        tagger, system = max(own, key=own.__getitem__), max(theirs, key=theirs.__getitem__)
        lead = own[tagger] - theirs[system]
        ahead += lead > 0
        scores = Cell(f"{own[tagger]:.2f}", tagger), Cell(f"{theirs[system]:.2f}", system)
        rows.append([corpus, *scores, Cell(signed(lead), best=lead > 0)])
    note = f"This study is ahead on {ahead} of {len(rows)}. On both sides, the best is the highest on test."
    return Table(
        "The best of each", ["Corpus", "This study", "The survey", "Difference"], [Group(rows)], note
    )


def _same_systems(study: Study, ours: dict[str, dict[str, float]]) -> Table:
    leads = {
        (corpus, tagger): own[tagger] - theirs
        for corpus, own in ours.items()
        for tagger, theirs in survey_scores(corpus).items()
        if tagger in own
    }

    def cell(corpus: str, tagger: str) -> Cell | str:
        if (corpus, tagger) not in leads:
            return BLANK
        lead = leads[corpus, tagger]
        return Cell(signed(lead), f"on {survey_scores(corpus)[tagger]:.2f}", best=lead >= 0)

    taggers = [tagger for tagger in study.taggers if any((corpus, tagger) in leads for corpus in ours)]
    corpora = dict.fromkeys(corpus for corpus, _ in leads)
    rows: list[Row] = [[corpus, *(cell(corpus, tagger) for tagger in taggers)] for corpus in corpora]
    level = sum(lead >= 0 for lead in leads.values())
    note = f"This study's score less the survey's. It is level or ahead in {level} of {len(leads)}, in bold."
    return Table("The same systems", ["Corpus", *taggers], [Group(rows)], note)
