"""Chooses the labelled sentences that a prompt shows. They come from the training split alone."""

import random
from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from spanmill.spans import Span, bounds_of
from spanmill.tables import Examples
from spanmill.taggers.llm.alignment import shown, squash


class Example(NamedTuple):
    words: tuple[str, ...]
    spans: tuple[Span, ...]


def candidates(train: Examples, window: int) -> list[Example]:
    """Each sentence once. Of a long one, its first window, up to any mention that this would cut."""
    found: dict[tuple[str, ...], tuple[Span, ...]] = {}
    for sentence, spans in zip(train.sentences(), train.span_array.outermost().to_spans()):
        end = min([window, *(span.start for span in spans if span.end > window)])
        words = tuple(map(shown, sentence.tokens[:end]))
        if squash("".join(words)):
            found.setdefault(words, tuple(span for span in spans if span.end <= end))
    return [Example(*pair) for pair in found.items()]


def draw(pool: Sequence[Example], shots: int, seed: int) -> list[Example]:
    """At random, but a type at a time, so that a few show many types. Having no mention is a type too."""
    by_type: dict[str, list[Example]] = {}
    for example in random.Random(seed).sample(pool, len(pool)):
        for label in [span.label for span in example.spans] or [""]:
            by_type.setdefault(label, []).append(example)
    groups = [by_type[label] for label in sorted(by_type, key=lambda label: not label)]
    return list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*groups)))))[:shots]


class Nearest:
    """By the cosine of sets of words, each word weighted by its inverse document frequency."""

    def __init__(self, pool: Sequence[Example], shots: int) -> None:
        self.pool, self.shots, self.index = pool, shots, dict[str, int]()
        rows = [[self.index.setdefault(w, len(self.index)) for w in _distinct(e.words)] for e in pool]
        columns = np.fromiter(chain.from_iterable(rows), np.int64)
        self.weights = 1 + np.log(len(pool) / np.bincount(columns))
        vectors = csr_array((self.weights[columns], columns, bounds_of(map(len, rows))))
        self.by_word = csr_array(vectors.T.multiply(vectors.power(2).sum(axis=1) ** -0.5))

    def __call__(self, words: Sequence[str]) -> list[Example]:
        """The nearest comes last, next to the question."""
        known = np.array([self.index[word] for word in _distinct(words) if word in self.index], np.int64)
        likeness = self.weights[known] @ self.by_word[known]
        return [self.pool[row] for row in np.argsort(-likeness, kind="stable")[: self.shots][::-1]]


def _distinct(words: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(map(str.casefold, words)))
