"""Lays a graph out in columns, each artifact to the right of all that it came from."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

from spanmill.lineage.records import Artifact

WIDTH, HEIGHT = 170, 44  # of a box
_ACROSS, _DOWN = WIDTH + 44, HEIGHT + 12


@dataclass(frozen=True)
class Drawing:
    corners: dict[str, tuple[int, int]]  # of each artifact's box, by id
    edges: list[tuple[str, str]]  # from a parent to its child
    width: int
    height: int


def draw(artifacts: dict[str, Artifact]) -> Drawing:
    parents = _nearest_parents(artifacts)
    column: dict[str, int] = {}
    for key in artifacts:
        column[key] = 1 + max((column[parent] for parent in parents[key]), default=-1)
    for key in artifacts:  # what has no parents stands next to what it went into
        if not parents[key]:
            column[key] = min((column[child] for child in artifacts if key in parents[child]), default=1) - 1
    rows = _rows(parents, column)
    corners = {key: (column[key] * _ACROSS, round(rows[key] * _DOWN)) for key in artifacts}
    xs, ys = zip(*corners.values())
    return Drawing(
        corners, [(p, key) for key in artifacts for p in parents[key]], max(xs) + WIDTH, max(ys) + HEIGHT
    )


def _nearest_parents(artifacts: dict[str, Artifact]) -> dict[str, list[str]]:
    """An edge that a longer path implies is left out."""
    ancestors: dict[str, set[str]] = {}
    nearest = {}
    for key, artifact in artifacts.items():
        farther = {one for parent in artifact.parents for one in ancestors[parent]}
        nearest[key] = [parent for parent in artifact.parents if parent not in farther]
        ancestors[key] = farther | set(artifact.parents)
    return nearest


def _rows(parents: dict[str, list[str]], column: dict[str, int]) -> dict[str, float]:
    """The fullest column keeps its order. Each of the others comes as near to its neighbours as it can."""
    columns, neighbours = defaultdict(list), defaultdict(list)
    for key in parents:
        columns[column[key]].append(key)
        for parent in parents[key]:
            neighbours[key].append(parent)
            neighbours[parent].append(key)
    fullest, rows = max(columns, key=lambda number: len(columns[number])), dict[str, float]()
    for number in sorted(columns, key=lambda number: abs(number - fullest)):
        wishes = {k: fmean([rows[n] for n in neighbours[k] if n in rows] or [0]) for k in columns[number]}
        last = -1.0
        for key in sorted(wishes, key=wishes.__getitem__):
            rows[key] = last = max(wishes[key], last + 1)
    return rows
