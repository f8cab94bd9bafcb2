"""How likely each tag is for a word. A word that was seen little or never leans on its classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Self

import numpy as np

from spanmill.classical.features import shapes_of
from spanmill.spans import Floats, Ints

# For each of a word's `classes`, whether only rare words count. Unknown words behave as those do.
_OF_RARE_WORDS = (True, True, True, True, False, False)


def classes(word: str) -> tuple[str, ...]:
    """From the widest, which is all words, to the word itself. The first character tells the kinds apart."""
    lower, (_, outline) = word.lower(), shapes_of(word)
    return "*", f"o{outline}", f"2{outline} {lower[-2:]}", f"3{outline} {lower[-3:]}", f"l{lower}", f"w{word}"


@dataclass(frozen=True, eq=False)
class Lexicon:
    row_of: dict[str, int]  # by class, from 1
    counts: Ints  # (class, tag); row 0 is for classes never seen
    prior: Floats  # (tag,)
    smoothing: float

    @classmethod
    def fit(cls, words: Sequence[str], seen: Ints, rare: int, smoothing: float) -> Self:
        """`seen` is how often each of the distinct `words` had each tag."""
        row_of = numbered(sorted(set(chain.from_iterable(map(classes, words)))))
        counts = np.zeros((len(row_of) + 1, seen.shape[1]), np.int32)
        is_rare = seen.sum(axis=1, keepdims=True) <= rare
        for rows, of_rare_words in zip(_rows(row_of, words), _OF_RARE_WORDS):
            np.add.at(counts, rows, seen * is_rare if of_rare_words else seen)
        return cls(row_of, counts, seen.sum(axis=0) / seen.sum(), smoothing)

    def emissions(self, words: Sequence[str]) -> Floats:
        """log P(word | tag) as (word, tag), by Bayes' rule, less log P(word), which all paths share."""
        belief = self.prior
        for rows in _rows(self.row_of, words):
            evidence = self.counts[rows] + self.smoothing * belief
            belief = evidence / evidence.sum(axis=1, keepdims=True)
        return np.log(belief / self.prior).astype(np.float32)


def numbered(names: Sequence[str]) -> dict[str, int]:
    return {name: row for row, name in enumerate(names, 1)}


def _rows(row_of: dict[str, int], words: Sequence[str]) -> Ints:
    """(kind of class, word)."""
    rows = map(row_of.get, chain.from_iterable(map(classes, words)), repeat(0))
    return np.fromiter(rows, np.int64).reshape(-1, len(_OF_RARE_WORDS)).T
