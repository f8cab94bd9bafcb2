"""Renders the listed cells. One without a current result is shown as such, so a study may be half done."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from spanmill.corpora.fingerprint import fingerprint
from spanmill.corpora.sources import CorpusSource
from spanmill.files import atomic, read_json
from spanmill.params import Cell, Params, Transfer
from spanmill.parsing import parse
from spanmill.report.render import write_report
from spanmill.results import (
    CellResult,
    CorpusResult,
    CurveResult,
    Point,
    SeedResult,
    Speed,
    StudyResults,
    TransferResult,
)
from spanmill.workspace import Workspace


def run(workspace: Workspace) -> None:
    with atomic(workspace.report) as scratch:
        scratch.mkdir()
        write_report(gather(workspace), scratch)


def gather(workspace: Workspace) -> StudyResults:
    params = workspace.params
    corpora = {name: _corpus(workspace, name) for name in params.corpora}
    cells = [*params.cells.values(), *params.ensembles.values()]
    return StudyResults(
        name=params.study.name,
        title=params.study.title,
        alpha=params.study.alpha,
        corpora={name: corpus for name, corpus in corpora.items() if any(c.corpus == name for c in cells)},
        taggers=_descriptions(params, params.cells.values())
        | {ensemble.tagger: str(ensemble) for ensemble in params.ensembles.values()},
        cells=[_cell(workspace, cell, bool(corpora[cell.corpus])) for cell in cells],
        transfers=[_transfer(workspace, transfer, corpora) for transfer in params.transfers.values()],
        published={
            corpus: {tagger: (figure.f1, figure.source) for tagger, figure in row.items()}
            for corpus, row in params.study.published.items()
        },
        left_out=params.study.left_out,
        curves=[_curve(workspace, name, bool(corpora[c.corpus])) for name, c in params.all_curves.items()],
        baseline=params.study.baseline,
        curve_split=params.study.curve_split,
        curve_corpora={curve.corpus: corpora[curve.corpus] for curve in params.all_curves.values()},
        curve_taggers=_descriptions(params, params.all_curves.values()),
    )


def _descriptions(params: Params, cells: Iterable[Cell]) -> dict[str, str]:
    """Where two would read the same, each gets the settings in which they differ."""
    specs = {cell.tagger: params.tagger(cell.tagger) for cell in cells}
    described = {}
    for name, spec in specs.items():
        own = vars(spec.settings)
        alike = [vars(other.settings) for other in specs.values() if str(other) == str(spec)]
        keys = [key for key, value in own.items() if any(other[key] != value for other in alike)]
        described[name] = ", ".join([str(spec), *(f"{key} {own[key]}" for key in keys)])
    return described


def _transfer(workspace: Workspace, t: Transfer, corpora: dict[str, CorpusResult | None]) -> TransferResult:
    result = _cell(workspace, t, bool(corpora[t.corpus] and corpora[t.trained_on]))
    return TransferResult(t.tagger, t.trained_on, t.labels, result, corpora[t.corpus])


def _corpus(workspace: Workspace, name: str) -> CorpusResult | None:
    """None unless the corpus has been validated, and its source has not changed since."""
    path, entry = workspace.validation(name), workspace.params.corpora[name]
    facts = workspace.bio(name) / "corpus.json"
    stored = read_json(facts) if facts.exists() and path.exists() else {}
    if stored.get("source") != fingerprint(name, entry, workspace.root):
        return None
    source = CorpusSource.of(name, entry)
    about = {key: source.about(key) for key in ("title", "licence", "citation", "note")}
    samples = [f"{s.title()} is a sample of at most {n:,} sentences." for s, n in entry.samples().items()]
    about["note"] = " ".join([*samples, about["note"]]).strip()
    return parse(CorpusResult, about | {"splits": read_json(path), "repairs": stored["repairs"]}, str(path))


def _cell(workspace: Workspace, cell: Cell, corpus_is_current: bool) -> CellResult:
    inputs, scores = workspace.inputs(cell), workspace.scores(cell)
    if corpus_is_current and (seeds := _current(scores, list[SeedResult], inputs)):
        speed = _current(workspace.speed(cell), Speed | None, inputs)
        return CellResult(cell.corpus, cell.column, seeds, None, speed)
    return CellResult(cell.corpus, cell.column, [], "out of date" if scores.exists() else "not run", None)


def _curve(workspace: Workspace, name: str, corpus_is_current: bool) -> CurveResult:
    curve, path = workspace.params.all_curves[name], workspace.curve(name)
    points = corpus_is_current and _current(path, list[Point], workspace.curve_inputs(name))
    absence = None if points else "out of date" if path.exists() else "not run"
    return CurveResult(curve.corpus, curve.column, curve.system, points or [], absence)


def _current(path: Path, kind: Any, inputs: str) -> Any:
    """A failed stage leaves the results of earlier settings downstream. They must not pass for new ones."""
    stored = read_json(path) if path.exists() else {}
    return parse(kind, stored["result"], str(path)) if stored.get("inputs") == inputs else None
