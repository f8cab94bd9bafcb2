"""Answers where one entity, one model or one cell of a report came from."""

import csv
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spanmill.errors import SpanmillError, unknown_name
from spanmill.escaping import valid_unicode
from spanmill.lineage.entities import EntityLineage, explain_entity
from spanmill.lineage.folders import Folder
from spanmill.lineage.graph import Lineage
from spanmill.lineage.provenance import Provenance, provenance
from spanmill.lineage.records import Artifact, RunRecord


@dataclass(frozen=True, kw_only=True)
class CellLineage:
    cell: str
    seeds: list[dict[str, Any]]  # its rows of scores.csv
    scores: Artifact
    predictions: Artifact | None
    tested_on: Artifact | None
    models: list[Provenance]
    runs: list[RunRecord]


def explain(target: str, folder: Folder) -> EntityLineage | CellLineage:
    if (folder.path / "dvc.yaml").exists():
        from spanmill.workspace import Workspace

        folder = Folder(Workspace(folder.path).report, folder.moves)
    lineage = folder.load()
    if lineage.subject.kind == "model":
        raise SpanmillError(f"{folder.path}: this is a model. To explain it, name its folder alone.")
    explainer = explain_entity if lineage.subject.kind == "archive" else _cell
    return explainer(valid_unicode(target), folder.path, lineage)


def explain_model(name: str) -> Provenance:
    if not (folder := Path(name)).is_dir() or (lineage := Folder(folder).load()).subject.kind != "model":
        raise SpanmillError(f"{name}: this is no model's folder. An entity or a cell needs its DIR as well.")
    return provenance(lineage)


def _cell(name: str, folder: Path, report: Lineage) -> CellLineage:
    cells = {scores.subject.name: scores for scores in report.parents("scores")}
    if name not in cells:
        raise SpanmillError(f"{folder}: {unknown_name('cell', name, cells)}")
    scores = cells[name]
    with (folder / "scores.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if f"{row.pop('corpus')}/{row.pop('tagger')}" == name]
    predictions = scores.parents("predictions")
    return CellLineage(
        cell=name,
        seeds=[{key: (int if key == "seed" else float)(value) for key, value in row.items()} for row in rows],
        scores=scores.subject,
        predictions=next((one.subject for one in predictions), None),
        tested_on=next((one.subject for one in scores.parents("corpus")), None),
        models=[provenance(model) for one in predictions for model in one.parents("model")],
        runs=scores.runs_in_order(),
    )
