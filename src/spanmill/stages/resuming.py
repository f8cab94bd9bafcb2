"""Carries a published study's results into a workspace that lacks its models, so that it can go on there."""

import gzip
import json
import zlib
from pathlib import Path

from spanmill.errors import SpanmillError
from spanmill.files import copy, read_json, write_json
from spanmill.lineage.stages import RESUMED
from spanmill.models.origin import LINEAGE
from spanmill.params import Cell
from spanmill.stages import CELL_STAGES
from spanmill.workspace import Workspace

RESULTS, FORMAT_VERSION = "results.json.gz", 1


def pack(workspace: Workspace, published: Path) -> None:
    """The files that the report is made from, which hold counts and no corpus text."""
    files = {name: read_json(path) for name, path in _result_files(workspace).items() if path.exists()}
    content = json.dumps({"format_version": FORMAT_VERSION, "files": files})
    (published / RESULTS).write_bytes(gzip.compress(content.encode(), mtime=0))


def resume(workspace: Workspace, published: Path) -> None:
    """Adds what the workspace lacks, and replaces nothing."""
    stored = _unpack(published / RESULTS)
    listed = {name: path for name, path in _result_files(workspace).items() if name in stored}
    if not listed:
        raise SpanmillError(
            f"{published}: none of its results is of the study {workspace.params.study.name}."
        )
    for name, path in listed.items():
        if not path.exists():
            write_json(path, stored[name])
    if not (workspace.root / "dvc.lock").exists():
        copy(published / "dvc.lock", workspace.root / "dvc.lock")
    copy(published / LINEAGE, workspace.state / RESUMED)


def is_carried_over(workspace: Workspace, stage: str) -> bool:
    """Whether its result came from another machine, and is current. Ask once its corpus is normalised."""
    params, (kind, _, name) = workspace.params, stage.partition("@")
    if not (workspace.state / RESUMED).exists():
        return False
    if kind in CELL_STAGES:
        cell = params.cells[name]
        users = (is_carried_over(workspace, user) for user in _users_of_model(workspace, cell))
        return _scored_elsewhere(workspace, cell) and all(users)
    if kind in ("transfer", "ensemble"):
        return _scored_elsewhere(
            workspace, (params.transfers if kind == "transfer" else params.ensembles)[name]
        )
    if kind in ("curve", "transfer_curve"):
        return _is_current(workspace.curve(name), workspace.curve_inputs(name))
    return False


def _scored_elsewhere(workspace: Workspace, cell: Cell) -> bool:
    here = workspace.predictions(cell).exists()
    return not here and _is_current(workspace.scores(cell), workspace.inputs(cell))


def _is_current(path: Path, inputs: str) -> bool:
    return path.exists() and read_json(path)["inputs"] == inputs


def _users_of_model(workspace: Workspace, cell: Cell) -> list[str]:
    params = workspace.params
    return [
        *(f"transfer@{name}" for name, row in params.transfers.items() if cell in row.cells()),
        *(f"ensemble@{name}" for name, row in params.ensembles.items() if cell in row.cells()),
        *(f"transfer_curve@{name}" for name, row in params.transfer_curves.items() if row.start_from == cell),
        *(f"tag@{name}" for name, row in params.archives.items() if workspace.cell_of(row.model) == cell),
    ]


def _result_files(workspace: Workspace) -> dict[str, Path]:
    params = workspace.params
    scored = [*params.cells.values(), *params.transfers.values(), *params.ensembles.values()]
    paths = [
        *map(workspace.scores, scored),
        *map(workspace.speed, params.cells.values()),
        *map(workspace.curve, params.all_curves),
    ]
    return {path.relative_to(workspace.root).as_posix(): path for path in paths}


def _unpack(path: Path) -> dict[str, object]:
    try:
        content = json.loads(gzip.decompress(path.read_bytes()))
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise SpanmillError(f"{path}: {error}. Name a folder that `spanmill publish` wrote.") from None
    if content["format_version"] > FORMAT_VERSION:
        raise SpanmillError(f"{path}: written by a newer spanmill. Upgrade to read it.")
    return content["files"]
