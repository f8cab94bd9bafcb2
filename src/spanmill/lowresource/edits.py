"""The four edits of Dai and Adel (2020), which keep a sentence's labels true, nested ones included."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from random import Random
from typing import TypeVar

from spanmill.lowresource.rows import Row, joined

K = TypeVar("K")
V = TypeVar("V")
Synonyms = Mapping[str, Sequence[Sequence[str]]]  # by a word in lower case, the words of each


class Editor:
    """A method for each edit. Mentions and words are drawn from `rows`, as often as they occur there."""

    def __init__(self, rows: Sequence[Row], thesaurus: Synonyms, rate: float, random: Random) -> None:
        self.thesaurus, self.rate, self.random = thesaurus, rate, random
        self.mentions_of = _grouped((_types(block), block) for row in rows for block in row.blocks())
        self.tokens_of = _grouped(pair for row in rows for pair in zip(_tags(row), row.tokens))

    def mentions(self, row: Row) -> Row:
        """An outermost mention gives way to another of its type, which brings its own inner mentions."""
        return joined(
            self._or_one_of(block, self.mentions_of[types] if (types := _types(block)) else ())
            for block in row.blocks()
        )

    def tokens(self, row: Row) -> Row:
        """A token gives way to another with the same tag at every depth."""
        tokens = map(self._or_one_of, row.tokens, map(self.tokens_of.__getitem__, _tags(row)))
        return Row(tuple(tokens), row.spans)

    def synonyms(self, row: Row) -> Row:
        """Outside mentions alone, since a name has no synonym."""
        words = []
        for token, tags in zip(row.tokens, _tags(row)):
            others = () if tags else self.thesaurus.get(token.lower(), ())
            words.append(self._or_one_of([token], [[_cased(word, token) for word in one] for one in others]))
        return row.rewritten(words)

    def shuffle(self, row: Row) -> Row:
        """Tokens change places within a segment, which no edge of a mention cuts."""
        tokens = list(row.tokens)
        for start, end in pairwise(row.edges()):
            if self.random.random() < self.rate:
                tokens[start:end] = self.random.sample(tokens[start:end], end - start)
        return Row(tuple(tokens), row.spans)

    def _or_one_of(self, original: V, others: Sequence[V]) -> V:
        return self.random.choice(others) if others and self.random.random() < self.rate else original


def _types(block: Row) -> tuple[str, ...]:
    """Of the mentions that fill it. There are none where mentions cross each other."""
    return tuple(sorted(s.label for s in block.spans if s.end - s.start == len(block.tokens)))


def _tags(row: Row) -> list[tuple[tuple[str, bool], ...]]:
    """For each token, the type of each mention that holds it, and whether that begins there."""
    places = range(len(row.tokens))
    return [tuple((s.label, s.start == at) for s in row.spans if s.start <= at < s.end) for at in places]


def _cased(word: str, like: str) -> str:
    if like.isupper():
        return word.upper()
    return word[0].upper() + word[1:] if like[0].isupper() else word


def _grouped(pairs: Iterable[tuple[K, V]]) -> dict[K, list[V]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups
