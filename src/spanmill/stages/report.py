"""Renders the listed cells. One without a current result is shown as such, so a study may be half done."""

from pathlib import Path
from typing import Any

from spanmill.corpora.fingerprint import fingerprint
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
    used = {cell.corpus for cell in params.cells.values()}
    corpora = {name: _corpus(workspace, name) for name in params.corpora if name in used}
    return StudyResults(
        name=params.study.name,
        title=params.study.title,
        alpha=params.study.alpha,
        corpora=corpora,
        taggers={cell.tagger: str(params.tagger(cell.tagger).settings) for cell in params.cells.values()},
        cells=[_cell(workspace, cell, corpora[cell.corpus] is not None) for cell in params.cells.values()],
    )


def _corpus(workspace: Workspace, name: str) -> CorpusResult | None:
    """None unless the corpus has been validated, and its source has not changed since."""
    path, entry = workspace.validation(name), workspace.params.corpora[name]
    facts = workspace.bio(name) / "corpus.json"
    stored = read_json(facts) if facts.exists() and path.exists() else {}
    if stored.get("source") != fingerprint(name, entry, workspace.root):
        return None
    source = CorpusSource.of(name, entry)
    about = {key: source.about(key) for key in ("title", "licence", "citation", "note")}
    return parse(CorpusResult, about | {"splits": read_json(path), "repairs": stored["repairs"]}, str(path))


def _cell(workspace: Workspace, cell: Cell, corpus_is_current: bool) -> CellResult:
    inputs, scores = workspace.inputs(cell), workspace.scores(cell)
    if corpus_is_current and (seeds := _current(scores, list[SeedResult], inputs)):
        return CellResult(
            cell.corpus, cell.tagger, seeds, None, _current(workspace.speed(cell), Speed, inputs)
        )
    return CellResult(cell.corpus, cell.tagger, [], "out of date" if scores.exists() else "not run", None)


def _current(path: Path, kind: Any, inputs: str) -> Any:
    """A failed stage leaves the results of earlier settings downstream. They must not pass for new ones."""
    stored = read_json(path) if path.exists() else {}
    return parse(kind, stored["result"], str(path)) if stored.get("inputs") == inputs else None
