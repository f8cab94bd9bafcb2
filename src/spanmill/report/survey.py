"""The published scores that a study is set beside."""

from functools import cache
from pathlib import Path

from spanmill.stats.records import ScoreTable
from spanmill.stats.table import read_table

CITATION = (
    "Keraghel, Morbieu and Nadif (2024), A survey on recent advances in Named Entity Recognition, "
    "arXiv 2401.10825, Table 5"
)


def survey_scores(corpus: str) -> dict[str, float]:
    """Macro-F1 by tagger. Names must match exactly: a stand-in corpus or a look-alike tagger gets none."""
    return {tagger: score for tagger, score in _table().get(corpus, {}).items() if score is not None}


@cache
def _table() -> ScoreTable:
    return read_table(Path(__file__).with_name("survey.csv"))
