"""What a model takes from outside its training data. It keeps its own copy of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from spanmill.errors import SpanmillError
from spanmill.neural.words.lookups import WordVectors
from spanmill.neural.words.text import NO_HEAD
from spanmill.spacy_loading import load_pipeline
from spanmill.spans import Ints, Sentence
from spanmill.taggers.neural.settings import Settings
from spanmill.taggers.neural.vectors import read_vectors

_NOT_FOR_PARSING = ["tagger", "morphologizer", "attribute_ruler", "lemmatizer", "senter", "ner"]
_TRANSFORMER_DROPOUT = 0.1


@dataclass(frozen=True)
class Sources:
    vectors: WordVectors | None
    transformer: tuple[Any, Any] | None  # with its tokenizer
    parser: Any

    @classmethod
    def fetch(cls, settings: Settings) -> Self:
        return cls(
            read_vectors(settings.vectors) if settings.vectors else None,
            _transformer(settings.encoder, settings.revision) if settings.encoder else None,
            _parser(settings.parser) if settings.parser else None,
        )

    @classmethod
    def load(cls, settings: Settings, folder: Path) -> Self:
        return cls(
            WordVectors.load(folder) if settings.vectors else None,
            _transformer(folder / "transformer", None) if settings.encoder else None,
            _parser(folder / "parser") if settings.parser else None,
        )

    def save(self, folder: Path) -> None:
        if self.vectors:
            self.vectors.save(folder)
        for part in self.transformer or ():
            part.save_pretrained(folder / "transformer")
        if self.parser:
            self.parser.to_disk(folder / "parser")

    def heads(self, sentences: Sequence[Sentence]) -> Ints | None:
        """As in `Text`. None without a parser."""
        if not self.parser:
            return None
        from spacy.tokens import Doc

        with self.parser.memory_zone():  # or the model would keep every word that it has tagged
            docs = (Doc(self.parser.vocab, [word or " " for word in s.tokens]) for s in sentences)
            heads = [NO_HEAD if t.head.i == t.i else t.head.i for doc in self.parser.pipe(docs) for t in doc]
        return np.array(heads, np.int64)


def _transformer(name: str | Path, revision: str | None) -> tuple[Any, Any]:
    from transformers import AutoModel

    from spanmill.neural.pretrained import load_pretrained

    return load_pretrained(AutoModel, name, revision, _TRANSFORMER_DROPOUT)


def _parser(name: str | Path) -> Any:
    pipeline = load_pipeline(name, _NOT_FOR_PARSING)
    if "parser" not in pipeline.pipe_names:
        raise SpanmillError(f"{name}: this pipeline has no parser. en_core_web_sm does.")
    return pipeline
