"""Finds the folders that have a lineage, anywhere under one."""

import os
from collections.abc import Iterator
from pathlib import Path

from spanmill.lineage.folders import Folder, Moves, no_lineage
from spanmill.lineage.graph import Lineage
from spanmill.models.origin import LINEAGE, SEEDS


def walk(top: Path) -> Iterator[tuple[Path, list[str], list[str]]]:
    """As `os.walk`, in order, but not into hidden folders or the parts of a model."""
    for path, below, files in os.walk(top):
        yield Path(path), below, files
        below[:] = sorted(
            name for name in below if name[0] != "." and (LINEAGE not in files or name == SEEDS)
        )


def folders_under(top: Path, moves: Moves = ()) -> list[Folder]:
    if found := [Folder(path, moves) for path, _, files in walk(top) if LINEAGE in files]:
        return found
    raise no_lineage(top)


def merged(top: Path, moves: Moves = ()) -> Lineage:
    """All lineages under `top` as one graph, whose subject is that of the last."""
    lineages = [folder.load() for folder in folders_under(top, moves)]
    whole = Lineage.join(lineages)
    for one in lineages:  # earlier runs made earlier states of an archive
        states = (a.id for run in one.runs.values() for a in run.outputs if a.kind == "archive")
        whole.places.update(dict.fromkeys(states, one.places[one.subject.id]))
    return whole
