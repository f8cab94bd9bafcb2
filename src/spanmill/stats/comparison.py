"""Compare systems across corpora as Demšar (2006) advises, claiming no more than the table can show."""

from dataclasses import replace
from itertools import combinations
from math import inf
from os import PathLike
from pathlib import Path
from typing import Literal

import numpy as np
from scipy.stats import rankdata

from spanmill.errors import SpanmillError, unknown_name
from spanmill.spans import Floats
from spanmill.stats.friedman import cliques, critical_difference, friedman_test
from spanmill.stats.missing import Block, largest_block, zero_filled
from spanmill.stats.records import Comparison, ScoreTable
from spanmill.stats.table import checked_table, read_table
from spanmill.stats.wilcoxon import better_first, compare_pairs, corpora_needed
from spanmill.stats.words import counted

MISSING = {"keep": largest_block, "zero": zero_filled}


def compare(
    table: str | PathLike[str] | ScoreTable,
    *,
    alpha: float = 0.05,
    missing: Literal["keep", "zero"] = "keep",
) -> Comparison:
    """Rank systems across corpora and test whether they differ. Higher scores are better.

    `table` is a CSV file with a row for each corpus and a column for each system, or a mapping
    `{corpus: {system: score or None}}`. With `missing="keep"` the largest part of it that has no gaps
    is ranked; `missing="zero"` counts a missing run as zero.
    """
    if not 0 < alpha < 1:
        raise SpanmillError(f"alpha is {alpha}, but must lie between 0 and 1. For 5%, give 0.05.")
    if missing not in MISSING:
        raise SpanmillError(unknown_name("treatment of missing runs", missing, MISSING))
    scores = read_table(Path(table)) if isinstance(table, str | PathLike) else checked_table(table)
    block = MISSING[missing](scores)
    # Means over seeds that differ only by the order of addition must tie.
    ranks = rankdata(-block.scores.round(10), axis=1) if block.scores.size else np.empty((0, 0))
    comparison = _ranked(block, ranks, alpha)
    if obstacle := _obstacle(ranks):
        return _noted(comparison, obstacle)
    if len(block.systems) > 2:
        comparison = _with_friedman(comparison, ranks)
    return _with_wilcoxon(comparison, block)


def _ranked(block: Block, ranks: Floats, alpha: float) -> Comparison:
    ranks_of = dict(sorted(zip(block.systems, ranks.T), key=lambda item: item[1].sum()))
    scores_of = dict(zip(block.systems, block.scores.T))
    return Comparison(
        alpha=alpha,
        corpora=block.corpora,
        mean_ranks={system: float(column.mean()) for system, column in ranks_of.items()},
        wins={system: int(np.sum(column == ranks.min(axis=1))) for system, column in ranks_of.items()},
        friedman=None,
        critical_difference=None,
        cliques=[],
        pairs=compare_pairs({system: scores_of[system] for system in ranks_of}, alpha),
        separated_by_nemenyi=[],
        separated_by_wilcoxon=[],
        left_out_systems=block.left_out_systems,
        left_out_corpora=block.left_out_corpora,
        notes=block.notes,
    )


def _obstacle(ranks: Floats) -> str | None:
    n_corpora, n_systems = ranks.shape
    if n_systems < 2:
        return "There is nothing to test: no corpus has scores for two systems."
    if n_corpora < 2:
        return "Ranks on one corpus cannot be tested: each corpus is one observation, and seeds are not."
    if (ranks == ranks[:, :1]).all():
        return "There is nothing to test: the systems tie on every corpus."
    return None


def _with_friedman(comparison: Comparison, ranks: Floats) -> Comparison:
    alpha, means = comparison.alpha, comparison.mean_ranks
    friedman = friedman_test(ranks, alpha)
    if friedman is None:
        return _noted(comparison, _out_of_reach("Friedman's test", comparison) + ", even if they all agreed.")
    gap = critical_difference(len(ranks), len(means), alpha)
    comparison = replace(comparison, friedman=friedman, critical_difference=gap)
    if gap is None:
        return _noted(comparison, _out_of_reach("Nemenyi's test", comparison) + ", even for first and last.")
    gap = gap if friedman.p <= alpha else inf
    separated = [(a, b) for a, b in combinations(means, 2) if means[b] - means[a] > gap]
    return replace(comparison, separated_by_nemenyi=separated, cliques=cliques(means, gap))


def _with_wilcoxon(comparison: Comparison, block: Block) -> Comparison:
    alpha, pairs, friedman = comparison.alpha, comparison.pairs, comparison.friedman
    if len(pairs) == 1:
        comparison = _noted(comparison, "Friedman's and Nemenyi's tests are for three systems or more.")
    if pairs[0].holm_p is None:
        test = "Wilcoxon's test" + (f" with Holm's correction for {len(pairs)} pairs" if pairs[1:] else "")
        needed = corpora_needed(len(pairs), alpha)
        return _noted(comparison, f"{_out_of_reach(test, comparison)}: it needs {needed} without ties.")
    if len(pairs) > 1 and (friedman is None or friedman.p > alpha):
        return comparison
    columns = dict(zip(block.systems, block.scores.T))
    separated = [better_first(columns, p) for p in pairs if p.holm_p is not None and p.holm_p <= alpha]
    return replace(comparison, separated_by_wilcoxon=separated)


def _out_of_reach(test: str, comparison: Comparison) -> str:
    corpora = counted(len(comparison.corpora), "corpus")
    return f"{test} could not reach alpha {comparison.alpha:g} on these {corpora}"


def _noted(comparison: Comparison, note: str) -> Comparison:
    return replace(comparison, notes=[*comparison.notes, note])
