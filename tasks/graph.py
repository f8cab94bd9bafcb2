"""Asks DVC for the stages, their order, and which are stale."""

import logging
from functools import cache
from pathlib import Path

from dvc.repo import Repo

from spanmill.stages import LISTED_STAGES
from spanmill.workspace import Workspace
from tasks.schedule import Stage

# It warns of every lock that a killed run left, though it clears them itself.
logging.getLogger("dvc.rwlock").setLevel(logging.ERROR)

_MODEL_STAGES = dict.fromkeys(("train", "predict", "speed"), "cells") | LISTED_STAGES


def plan_stages(workspace: Workspace) -> list[Stage]:
    """Every stage after `stamp`, in the order of dvc.yaml."""
    with Repo(str(workspace.root)) as repo:
        graph, status = repo.index.graph, repo.status()
        ours = [stage for stage in repo.index.stages if stage.path == str(Path(repo.root_dir, "dvc.yaml"))]
        changed = {stage.name for stage in ours if stage.addressing in status}
        upstream = {
            stage.name: tuple(before.name for before in graph.successors(stage) if before.name != "stamp")
            for stage in ours
            if stage.name != "stamp"
        }

    @cache
    def stale(name: str) -> bool:  # DVC's status leaves out what follows a changed stage
        return name in changed or any(map(stale, upstream[name]))

    return [Stage(name, before, stale(name), _uses_gpu(workspace, name)) for name, before in upstream.items()]


def _uses_gpu(workspace: Workspace, stage: str) -> bool:
    params, (kind, _, name) = workspace.params, stage.partition("@")
    if kind == "tag":
        cell = workspace.cell_of(params.archives[name].model)
    elif kind in _MODEL_STAGES:
        cell = getattr(params, _MODEL_STAGES[kind])[name]
    else:
        return False
    if cell is None:  # a model from elsewhere may
        return True
    specs = [params.tagger(tagger) for tagger in getattr(cell, "members", [cell.tagger])]
    return any(one.settings.uses_gpu() for spec in specs for one in (spec, *spec.helpers.values()))
