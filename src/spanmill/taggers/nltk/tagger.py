"""NLTK's own part-of-speech tagger, features and weights.

NLTK looks each feature up once for every tag. Here the weights are one table, which gives its tags faster.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from nltk.chunk import ne_chunker
from nltk.tag import PerceptronTagger

from spanmill.runs import Run
from spanmill.schemes import Tags, chunk
from spanmill.spans import Sentence, Span
from spanmill.tables import Examples
from spanmill.taggers.nltk.settings import Settings

_UNKNOWN, _PRIOR = 0, 1  # rows of the table


class Tagger:
    def __init__(self) -> None:
        chunker = ne_chunker()._tagger
        classifier = chunker.classifier()
        self.parts_of_speech, self.features = PerceptronTagger(), chunker.feature_detector
        self.tags = sorted(classifier.labels(), reverse=True)  # NLTK gives a tie to the last by name
        self.row_of, self.weights = _table(classifier, self.tags)

    @classmethod
    def train(cls, settings: Settings, train: Examples, validation: Examples, run: Run) -> Self:
        return cls()

    def tag(self, sentences: Sequence[Sentence]) -> list[tuple[Span, ...]]:
        decided = [self._decide(sentence.tokens) for sentence in sentences]
        found = chunk(Tags.from_lists([tags for tags, _ in decided])).to_spans()
        return [
            tuple(replace(span, score=_least_probability(scores[span.start : span.end])) for span in spans)
            for spans, (_, scores) in zip(found, decided)
        ]

    def _decide(self, tokens: Sequence[str]) -> tuple[list[str], Any]:
        """The tags, and the scores as (token, tag). Each tag is a feature of the next token."""
        words = self.parts_of_speech.tag(tokens)
        tags: list[str] = []
        scores = np.empty((len(words), len(self.tags)))
        for index in range(len(words)):
            rows = [self.row_of.get(pair, _UNKNOWN) for pair in self.features(words, index, tags).items()]
            scores[index] = total = self.weights.take([*rows, _PRIOR], axis=0).sum(axis=0)
            tags.append(self.tags[total.argmax()])
        return tags, scores

    def save(self, folder: Path) -> None:
        """The weights stay in NLTK's data folder, the only place that it reads them from."""

    @classmethod
    def load(cls, settings: Settings, folder: Path, threads: int) -> Self:
        return cls()


def _table(classifier: Any, tags: list[str]) -> tuple[dict[tuple[str, Any], int], Any]:
    """The row of each feature's name and value, and the weights as (row, tag)."""
    encoding, weights = classifier._encoding, classifier.weights()
    pairs = dict.fromkeys(key[:2] for key in encoding._mapping)
    row_of = {pair: row for row, pair in enumerate(pairs, _PRIOR + 1)}
    table = np.zeros((len(row_of) + _PRIOR + 1, len(tags)))
    table[_PRIOR] = [weights[encoding._alwayson[tag]] for tag in tags]
    for (name, value, tag), index in encoding._mapping.items():
        table[row_of[name, value], tags.index(tag)] = weights[index]
    return row_of, table


def _least_probability(scores: Any) -> float:
    """Of the chosen tags. NLTK's weights are logarithms to base 2."""
    return float(1 / np.exp2(scores - scores.max(axis=1, keepdims=True)).sum(axis=1).max())
