"""What a comparison measures, and what it concludes. Scores are percentages."""

from dataclasses import dataclass

from spanmill.models.manifest import Mentions
from spanmill.results import Units
from spanmill.stats.bootstrap import Interval


@dataclass(frozen=True)
class Fit:
    """One training outside a fold, scored inside it."""

    sentences: int  # that it trained on
    words: int
    seconds: float
    units: Units  # one for each group of the fold
    types: dict[str, Mentions]
    words_per_second: float | None = None  # of `spanmill tag`, if it was measured


@dataclass(frozen=True)
class Point:
    sentences: int
    f1: float


@dataclass(frozen=True)
class Candidate:
    tagger: str
    folds: int
    f1: Interval  # micro, over its folds
    behind_best: Interval | None  # on the folds that both have; None for the best
    types: dict[str, Mentions]
    words_per_second: float
    hours: float


@dataclass(frozen=True, kw_only=True)
class Choice:
    tagger: str
    model: str  # its folder
    expected_f1: Interval  # of that model, on new text
    advice: list[str]
    candidates: list[Candidate]  # the most accurate first
    curves: dict[str, list[Point]]  # on the first fold; also as far as those that were not compared got
    not_compared: dict[str, str]  # with the reason
    sentences: int
    split_by: str  # "document or record", or "sentence"
    documents: int  # that `hours` are for
    words_per_document: int
    seconds: float
