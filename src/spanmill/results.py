"""The numbers that a study's report is made from. They hold no corpus text."""

from dataclasses import dataclass, field

from spanmill.runs import Trial
from spanmill.scoring.records import Scores


@dataclass(frozen=True)
class SplitStatistics:
    sentences: int
    tokens: int
    documents: int  # 0 where the format has none
    entities: dict[str, int]  # by type
    nested: int  # mentions that BIO tags cannot hold
    duplicates: int  # sentences that repeat an earlier one of this split
    also_in_train: int  # sentences that also occur in train; 0 for train itself
    missing_types: list[str]  # types of the corpus that this split lacks


@dataclass(frozen=True)
class CorpusResult:
    title: str
    licence: str
    citation: str
    note: str  # what a reader must know, such as "model-labelled" or what a stand-in lacks; may be empty
    splits: dict[str, SplitStatistics]
    repairs: dict[str, int]  # by kind, such as {"illegal tags": 22}


@dataclass(frozen=True)
class Units:
    """Mentions in each resampling unit of the test split: a document if there are enough, else a sentence."""

    gold: list[int]
    predicted: list[int]
    correct: list[int]


@dataclass(frozen=True)
class SeedResult:
    seed: int
    scores: Scores  # on the test split
    validation_f1: float | None  # micro; a ready-made model has none
    units: Units  # in the same order for every tagger and seed of a corpus
    search: list[Trial] = field(default_factory=list)  # the grid, if this seed searched one
    counts: dict[str, int] = field(default_factory=dict)  # the tagger's own, such as unparsed replies


@dataclass(frozen=True)
class Speed:
    """Tagging the test split with nothing else running, after the model has loaded."""

    words_per_second: float
    threads: int
    hardware: str  # such as "AMD EPYC" or a GPU's name
    model_bytes: int


@dataclass(frozen=True)
class CellResult:
    corpus: str
    tagger: str
    seeds: list[SeedResult]  # empty where there is no current result
    absence: str | None  # why `seeds` is empty, such as "not run" or "out of date"
    speed: Speed | None


@dataclass(frozen=True)
class TransferResult:
    tagger: str
    trained_on: str
    labels: dict[str, str]
    result: CellResult
    tested_on: CorpusResult | None


@dataclass(frozen=True)
class Point:
    """Of a learning curve: the sample that one seed drew at one size, and the scores that it gave."""

    size: str  # such as "50" or "5-shot"
    seed: int
    sentences: int
    words: int
    mentions: int
    precision: float
    recall: float
    micro_f1: float
    macro_f1: float


@dataclass(frozen=True)
class CurveResult:
    corpus: str
    tagger: str  # `system`, with "+suggest" if it chose its sentences itself
    system: str
    points: list[Point]  # empty where there is no current result
    absence: str | None  # why


@dataclass(frozen=True)
class StudyResults:
    name: str
    title: str
    alpha: float
    corpora: dict[str, CorpusResult | None]  # every corpus of the study; None until it is validated
    taggers: dict[str, str]  # every tagger of the study, with a one-line description
    cells: list[CellResult]  # every listed cell; the grid may be uneven
    commit: str | None = None  # of the code that made a published study
    transfers: list[TransferResult] = field(default_factory=list)
    # A paper's micro-F1 and its source, by corpus and tagger.
    published: dict[str, dict[str, tuple[float, str]]] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)  # by tagger, why it has no cell on some corpora
    curves: list[CurveResult] = field(default_factory=list)
    baseline: str | None = None  # the curve that the others of its corpus are compared with
    curve_split: str = "test"
    # As `corpora` and `taggers`, but of the curves, which are in no ranking.
    curve_corpora: dict[str, CorpusResult | None] = field(default_factory=dict)
    curve_taggers: dict[str, str] = field(default_factory=dict)
