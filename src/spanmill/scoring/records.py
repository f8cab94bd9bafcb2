"""What scoring returns. Precision, recall and F are percentages."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rates:
    precision: float
    recall: float
    f1: float
    f_beta: float  # equals f1 unless another beta was asked for


@dataclass(frozen=True)
class Tally(Rates):
    """Rates, with the numbers of mentions behind them."""

    gold: int
    predicted: int
    correct: int


@dataclass(frozen=True)
class Relaxed:
    """MUC scoring: a mention earns one point for its boundaries and one for its type."""

    muc: Tally  # both together, so the counts are points
    boundaries: Tally  # the same tokens, of whatever type
    type: Tally  # the same type, on overlapping tokens


@dataclass(frozen=True)
class Errors:
    """Why each gold mention that was not matched was lost, and the predictions that overlap no gold."""

    type: int  # right boundaries, wrong type
    boundary: int  # right type, overlapping
    type_and_boundary: int  # only overlapping
    missed: int  # nothing overlaps it
    spurious: int
    confusions: dict[str, dict[str, int]]  # the `type` errors, by gold and then predicted type


@dataclass(frozen=True)
class Scores:
    mode: str  # "conlleval" or "strict"
    beta: float
    micro: Tally
    macro: Rates  # the mean over the types that occur in gold or in the predictions
    types: dict[str, Tally]
    relaxed: Relaxed
    errors: Errors
    # "length", "density" and, if the training data was given, "seen"; each by bucket, in display order
    breakdowns: dict[str, dict[str, Tally]]
