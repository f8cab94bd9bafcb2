"""Labelled data to learn from, with what its validation and a model's lineage need to know."""

from pathlib import Path
from typing import Any, NamedTuple

from spanmill.api.reading import require_valid, resolve
from spanmill.corpora.sources import CorpusSource
from spanmill.formats.options import ReadOptions
from spanmill.lineage.corpora import raw_corpus
from spanmill.lineage.graph import Lineage
from spanmill.scaffold import current_workspace
from spanmill.tables import Corpus, Examples

Data = str | Path | Examples | Corpus


class Traced(NamedTuple):
    corpus: Corpus
    source: CorpusSource | None  # if it is a corpus with a name
    raw: list[Lineage]  # its files, unless it was in memory

    def require_valid(self, data: Data | None) -> None:
        require_valid(name_of(data), self.corpus, self.source)

    def descriptions(self) -> dict[str, str]:
        return self.source.descriptions() if self.source else {}


def name_of(data: Data | None) -> str:
    return str(data) if isinstance(data, str | Path) else "the data"


def read_traced(data: Data | None, **reading: Any) -> Traced:
    """Without `data`, there are no splits."""
    if isinstance(data, str | Path):
        corpus, source = resolve(data, ReadOptions(**reading))
        return Traced(corpus, source, [raw_corpus(data, source, current_workspace().root, reading)])
    return Traced({"train": data} if isinstance(data, Examples) else data or {}, None, [])
