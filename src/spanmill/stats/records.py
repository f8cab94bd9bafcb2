"""What `compare` takes and returns."""

from collections.abc import Mapping
from dataclasses import dataclass

# By corpus and then system. Higher is better, and None is a run that is missing.
ScoreTable = Mapping[str, Mapping[str, float | None]]


@dataclass(frozen=True)
class Friedman:
    statistic: float  # corrected for ties
    p: float
    method: str  # where `p` comes from: "exact", "permutation" or "chi-square"
    chi_square_p: float  # the usual approximation, whatever the method


@dataclass(frozen=True)
class Pair:
    """Two systems, corpus by corpus. `first` has the better mean rank, or an equal one."""

    first: str
    second: str
    wins: int
    ties: int
    losses: int
    p: float | None  # Wilcoxon signed-rank, two-sided; None where it could never reach alpha
    holm_p: float | None  # adjusted for the number of pairs; None likewise


@dataclass(frozen=True)
class Comparison:
    """A test that cannot be run, or could never reach alpha, is None, and `notes` says why."""

    alpha: float
    corpora: list[str]  # those that were ranked
    mean_ranks: dict[str, float]  # best first; 1 is best
    wins: dict[str, int]  # corpora on which a system has the top score, alone or shared
    friedman: Friedman | None
    critical_difference: float | None  # Nemenyi's, in mean ranks
    cliques: list[list[str]]  # the longest runs of systems in which Nemenyi's test separates none
    pairs: list[Pair]
    separated_by_nemenyi: list[tuple[str, str]]  # (better, worse); empty unless Friedman's test rejects
    separated_by_wilcoxon: list[tuple[str, str]]  # likewise, except that two systems need no Friedman test
    left_out_systems: list[str]
    left_out_corpora: list[str]
    notes: list[str]
