"""The classical taggers' features. Strings are handled once per distinct word; the rest is array work.

A feature is a template with the values that it takes at a token. A template names attributes of the
words at offsets from that token.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain, repeat
from typing import Self

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from spanmill.spans import Ints, Mask, Sentence, bounds_of, distinct_words

ATTRIBUTES = (
    *("word", "lower", "shape", "outline"),
    *("prefix1", "prefix2", "prefix3", "prefix4", "suffix1", "suffix2", "suffix3", "suffix4", "suffix5"),
)
Template = tuple[tuple[str, int], ...]
TEMPLATES: tuple[Template, ...] = (
    *(((attribute, 0),) for attribute in ATTRIBUTES),
    *(((attribute, offset),) for attribute in ("lower", "outline") for offset in (-2, -1, 1, 2)),
    *(((attribute, offset),) for attribute in ("shape", "suffix3") for offset in (-1, 1)),
    (("lower", -1), ("lower", 0)),
    (("lower", 0), ("lower", 1)),
    (("lower", -1), ("outline", 0)),
    (("outline", 0), ("lower", 1)),
    (("outline", -1), ("outline", 0)),
    (("outline", 0), ("outline", 1)),
    (("outline", -1), ("outline", 0), ("outline", 1)),
)
UNKNOWN, EDGE, FIRST_VALUE = 0, 1, 2  # EDGE is every attribute's value beyond the sentence

_LONG_RUN, _RUN = re.compile(r"(.)\1{4,}"), re.compile(r"(.)\1+")


class _CharacterClasses(dict[int, str]):
    def __missing__(self, point: int) -> str:
        c = chr(point)
        return self.setdefault(
            point, "X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c
        )


_CLASSES = _CharacterClasses()


@lru_cache(4096)
def _shapes(classes: str) -> tuple[str, str]:
    return _LONG_RUN.sub(r"\1\1\1\1", classes), _RUN.sub(r"\1", classes)


def shapes_of(word: str) -> tuple[str, str]:
    """`Zorvex-9` has the shape `Xxxxx-d` and the outline `Xx-d`."""
    return _shapes(word.translate(_CLASSES))


def describe(word: str) -> tuple[str, ...]:
    """A word's ATTRIBUTES."""
    w = word.lower()
    shape, outline = shapes_of(word)
    return word, w, shape, outline, w[:1], w[:2], w[:3], w[:4], w[-1:], w[-2:], w[-3:], w[-4:], w[-5:]


@dataclass(frozen=True)
class FeatureIndex:
    """Numbers the features that a model knows from 1. Every other feature is 0."""

    values: dict[str, int]  # of all attributes together
    keys: list[Ints]  # per template, sorted; a key has the ids of the values as its digits

    @classmethod
    def fit(cls, sentences: Sequence[Sentence]) -> Self:
        words = dict.fromkeys(chain.from_iterable(sentence.tokens for sentence in sentences))
        # Sorted, since in the order of their appearance a model would spell out its training text.
        strings = sorted(set(chain.from_iterable(map(describe, words))))
        values = {string: index for index, string in enumerate(strings, FIRST_VALUE)}
        return cls(values, [np.unique(keys[where]) for keys, where in _keys(sentences, values)])

    def __len__(self) -> int:
        return 1 + sum(map(len, self.keys))

    def features(self, sentences: Sequence[Sentence]) -> Ints:
        """The feature of each template at each token, as (token, template)."""
        columns, first = [], 1
        for known, (keys, where) in zip(self.keys, _keys(sentences, self.values)):
            found = np.searchsorted(known, keys)
            hit = np.append(known, -1)[found] == keys
            columns.append(np.where(hit, first + found, UNKNOWN).astype(np.int32)[where])
            first += len(known)
        return np.stack(columns, axis=1)

    def matrix(self, sentences: Sequence[Sentence]) -> csr_array:
        """The same as (token, feature), with a one where a token has a feature."""
        features = self.features(sentences)
        rows = np.arange(0, features.size + 1, len(TEMPLATES), dtype=np.int32)
        active = (np.ones(features.size, np.float32), features.ravel(), rows)
        return csr_array(active, shape=(len(features), len(self)))

    def subset(self, keep: Mask) -> Self:
        """Only the features that `keep` marks, renumbered in order."""
        marks = np.split(keep[1:], np.cumsum([len(keys) for keys in self.keys[:-1]]))
        return type(self)(self.values, [keys[mark] for keys, mark in zip(self.keys, marks)])


def _keys(sentences: Sequence[Sentence], values: dict[str, int]) -> Iterator[tuple[Ints, Ints]]:
    """For each template, some keys and which of them each token has."""
    distinct, words = distinct_words(sentences)
    described = map(values.get, chain.from_iterable(map(describe, distinct)), repeat(UNKNOWN))
    table = np.fromiter(chain(described, [EDGE] * len(ATTRIBUTES)), np.int64).reshape(-1, len(ATTRIBUTES))
    attribute = dict(zip(ATTRIBUTES, table.T.copy()))
    word_at = _neighbours(words, bounds_of(len(sentence.tokens) for sentence in sentences), len(distinct))
    for (name, offset), *others in TEMPLATES:
        keys, where = attribute[name], word_at(offset)
        for name, offset in others:
            coded = pa.array(keys[where] * (FIRST_VALUE + len(values)) + attribute[name][word_at(offset)])
            coded = coded.dictionary_encode()
            keys, where = coded.dictionary.to_numpy(), coded.indices.to_numpy()
        yield keys, where


def _neighbours(words: Ints, bounds: Ints, edge: int) -> Callable[[int], Ints]:
    """Gives the word at an offset from each token, or `edge` where that is outside the sentence."""
    sentence = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
    first, last = bounds[sentence], bounds[sentence + 1]

    @cache
    def word_at(offset: int) -> Ints:
        position = np.arange(len(words)) + offset
        return np.where((first <= position) & (position < last), np.roll(words, -offset), edge)

    return word_at
