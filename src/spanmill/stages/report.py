"""Renders the listed cells. One without a current result is shown as such, so a study may be half done."""

from pathlib import Path
from typing import Any

from spanmill.corpora.sources import CorpusSource
from spanmill.files import atomic, read_json
from spanmill.params import Cell
from spanmill.parsing import parse
from spanmill.report.render import write_report
from spanmill.results import CellResult, CorpusResult, SeedResult, Speed, StudyResults
from spanmill.workspace import Workspace


def run(workspace: Workspace) -> None:
    with atomic(workspace.report) as scratch:
        scratch.mkdir()
        write_report(gather(workspace), scratch)


def gather(workspace: Workspace) -> StudyResults:
    params = workspace.params
    return StudyResults(
        name=params.study.name,
        title=params.study.title,
        alpha=params.study.alpha,
        corpora={name: _corpus(workspace, name) for name in params.corpora},
        taggers={cell.tagger: str(params.tagger(cell.tagger).settings) for cell in params.cells.values()},
        cells=[_cell(workspace, cell) for cell in params.cells.values()],
    )


def _corpus(workspace: Workspace, name: str) -> CorpusResult | None:
    path, entry = workspace.validation(name), workspace.params.corpora[name]
    if not path.exists():
        return None
    about = {key: CorpusSource.of(name, entry).about(key) for key in ("title", "licence", "citation", "note")}
    return parse(CorpusResult, about | read_json(path), str(path))


def _cell(workspace: Workspace, cell: Cell) -> CellResult:
    inputs, scores = workspace.inputs(cell), workspace.scores(cell)
    seeds = _current(scores, list[SeedResult], inputs)
    absence = None if seeds else "out of date" if scores.exists() else "not run"
    return CellResult(
        cell.corpus, cell.tagger, seeds or [], absence, _current(workspace.speed(cell), Speed, inputs)
    )


def _current(path: Path, kind: Any, inputs: str) -> Any:
    """A failed stage leaves the results of earlier settings downstream. They must not pass for new ones."""
    stored = read_json(path) if path.exists() else {}
    return parse(kind, stored["result"], str(path)) if stored.get("inputs") == inputs else None
