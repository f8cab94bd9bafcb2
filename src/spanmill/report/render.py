"""Write every file of a study's report."""

from pathlib import Path

from spanmill.files import atomic
from spanmill.report import exports
from spanmill.report.blocks import figures_in
from spanmill.report.markup import render
from spanmill.report.sections import (
    corpora,
    curves,
    differences,
    method,
    mistakes,
    nesting,
    protocol,
    ranks,
    scores,
    speed,
    survey,
    verdict,
)
from spanmill.report.study import Study
from spanmill.results import StudyResults

SECTIONS = [
    verdict.section,
    curves.section,
    scores.section,
    survey.section,
    nesting.section,
    ranks.section,
    differences.section,
    protocol.transfers,
    speed.section,
    mistakes.section,
    protocol.counts,
    protocol.searches,
    corpora.section,
    method.section,
]


def write_report(results: StudyResults, folder: Path) -> None:
    """Write the report into `folder`. The same results give the same bytes."""
    study = Study(results)
    sections = [section for build in SECTIONS if (section := build(study)).blocks]
    page = {"results": results, "summary": verdict.summary(study), "sections": sections}
    figures = figures_in([block for section in sections for block in section.blocks])
    files = {
        "index.html": render("index.html", **page),
        "README.md": render("README.md", **page),
        "scores.tex": render("scores.tex", title=results.title, tables=scores.grids(study)),
        "scores.csv": exports.scores_csv(study),
        "metrics.json": exports.metrics_json(study),
        "plots.csv": exports.plots_csv(study),
    } | {f"figures/{figure.name}.svg": figure.svg for figure in figures}
    files |= {"curves.csv": exports.curves_csv(results)} if results.curves else {}
    for name, text in files.items():
        with atomic(folder / name) as scratch:
            scratch.write_text(text, encoding="utf-8", newline="\n")
