"""What to rank when some runs are missing. Rank tests need every system on every corpus."""

from dataclasses import dataclass
from heapq import nlargest

import numpy as np

from spanmill.spans import Floats
from spanmill.stats.records import ScoreTable
from spanmill.stats.words import counted, listed

MOST_CANDIDATES = 4096  # the search is exhaustive up to twelve systems or twelve corpora


@dataclass(frozen=True, eq=False)
class Block:
    """A part of a table that has no gaps, and what was left out or filled in to get it."""

    corpora: list[str]
    systems: list[str]
    scores: Floats  # (corpora, systems)
    left_out_corpora: list[str]
    left_out_systems: list[str]
    notes: list[str]


def largest_block(table: ScoreTable) -> Block:
    """Keep as many scores as possible, preferring a block that has something to compare."""
    every = _systems(table)
    present = {corpus: {s for s in every if row.get(s) is not None} for corpus, row in table.items()}
    rows = [frozenset(map(every.index, systems)) for systems in present.values()]
    systems = [every[index] for index in sorted(_best_columns(rows, len(every)))]
    corpora = [corpus for corpus in table if systems and present[corpus].issuperset(systems)]
    lost_systems = [system for system in every if system not in systems]
    lost_corpora = [corpus for corpus in table if corpus not in corpora]
    notes = [_left_out(s, "on", [c for c in corpora if s not in present[c]]) for s in lost_systems]
    notes += [_left_out(c, "for", [s for s in systems if s not in present[c]]) for c in lost_corpora]
    scores = _matrix(table, corpora, systems)
    return Block(corpora, systems, scores, lost_corpora, lost_systems, notes if corpora else [])


def zero_filled(table: ScoreTable) -> Block:
    """Count a missing run as zero. A row with no score at all would only add a tie, so it goes."""
    systems = _systems(table)
    corpora = [corpus for corpus, row in table.items() if any(score is not None for score in row.values())]
    empty = [corpus for corpus in table if corpus not in corpora]
    scores = _matrix(table, corpora, systems)
    notes = [_left_out(corpus, "for", ["any system"]) for corpus in empty]
    if gaps := int(np.isnan(scores).sum()):
        whose = listed([system for system, column in zip(systems, scores.T) if np.isnan(column).any()])
        notes.append(
            f"Zero stands in for {counted(gaps, 'missing run')} of {whose}, "
            "which also moves the ranks of the other systems."
        )
    return Block(corpora, systems, np.nan_to_num(scores), empty, [], notes)


def _best_columns(rows: list[frozenset[int]], n_columns: int) -> frozenset[int]:
    # The columns of a block that cannot grow are an intersection of rows, so only those are tried.
    heights = {frozenset(range(n_columns)): 0}
    for row in rows:
        for columns, height in list(heights.items()):
            heights[columns & row] = max(heights.get(columns & row, 0), height + 1)
        heights = dict(nlargest(MOST_CANDIDATES, heights.items(), lambda c: len(c[0]) * (c[1] + 1)))

    def merit(columns: frozenset[int]) -> tuple[int, ...]:
        width, height = len(columns), heights[columns]
        return min(height, 2) * (width > 1), width * height, width * (height > 0), -width, -sum(columns)

    best = max(heights, key=merit)
    return best if heights[best] else frozenset()


def _systems(table: ScoreTable) -> list[str]:
    return list(dict.fromkeys(system for row in table.values() for system in row))


def _matrix(table: ScoreTable, corpora: list[str], systems: list[str]) -> Floats:
    scores = [[table[corpus].get(system) for system in systems] for corpus in corpora]
    return np.array(scores, float).reshape(len(corpora), len(systems))


def _left_out(name: str, preposition: str, gaps: list[str]) -> str:
    return f"The ranking leaves out {name}, which has no score {preposition} {listed(gaps, 'or')}."
