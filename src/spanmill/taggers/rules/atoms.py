"""Rules see text as atoms: runs of letters and digits, and single marks. So `AT&T` is also `AT & T`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
import regex

from spanmill.spans import Ints, Mask, Sentence, bounds_of, concatenated_ranges, distinct_words
from spanmill.words import Style, locate

_FINEST = Style(joined=())
_BEFORE_NOT = regex.compile(r"(?<=\w)(?=n['’]t\b)")  # the one place where tokenizers cut between letters
_PLAIN_MARKS = str.maketrans("‘’“”‐‑–", "''\"\"---")


def atoms_of(text: str) -> list[str]:
    return [text] if _is_plain(text) else list(map(_spelling, _slices(text)))


def ways_to_cut(name: str) -> list[list[str]]:
    """Tokenizers make `Do n't` of `Don't`, and also `Don ' t`."""
    ways = dict.fromkeys([name, name.replace("n't", "n ' t").replace("n’t", "n ' t")])
    return [[atom for word in way.split() for atom in atoms_of(word)] for way in ways]


def _is_plain(text: str) -> bool:
    return text.isascii() and text.isalnum()


def _slices(text: str) -> list[str]:
    return _FINEST.words(_BEFORE_NOT.sub(" ", text) if "'" in text or "’" in text else text)


def _spelling(atom: str) -> str:
    return atom if atom.isascii() else _FINEST.shown(atom).translate(_PLAIN_MARKS)


@dataclass(frozen=True, eq=False)
class Atoms:
    """The atoms of many texts. Offsets count characters, as if a space followed each text."""

    texts: Sequence[str]
    spellings: list[str]  # each of them once
    codes: Ints  # of each atom, into `spellings`
    starts: Ints
    ends: Ints

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        """What stands between two spaces is cut up once, however often it occurs."""
        chunks, which = distinct_words([Sentence(" ".join(texts).split(" "))])
        odd = {number: chunk for number, chunk in enumerate(chunks) if not _is_plain(chunk)}
        slices = [_slices(chunk) if number in odd else [chunk] for number, chunk in enumerate(chunks)]
        bounds, lengths = bounds_of(map(len, slices)), np.fromiter(map(len, chunks), np.int64)
        inside = np.zeros((bounds[-1], 2), np.int64)  # of each atom in its chunk
        inside[:, 1] = np.repeat(lengths, np.diff(bounds))
        edges = chain.from_iterable(locate(slices[number], chunk) for number, chunk in odd.items())
        cut = np.fromiter(odd, np.int64)
        inside[concatenated_ranges(bounds[cut], bounds[cut + 1])] = np.reshape(list(edges), (-1, 2))
        spellings, codes = distinct_words([Sentence(list(map(_spelling, chain.from_iterable(slices))))])
        rows = concatenated_ranges(bounds[which], bounds[which + 1])
        base = np.repeat(bounds_of(lengths[which] + 1)[:-1], np.diff(bounds)[which])
        return cls(texts, spellings, codes[rows], base + inside[rows, 0], base + inside[rows, 1])

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def origins(self) -> Ints:
        """The offset of each text, and of the end."""
        return bounds_of(len(text) + 1 for text in self.texts)

    @cached_property
    def bounds(self) -> Ints:
        """As `origins`, but counting atoms."""
        return np.searchsorted(self.starts, self.origins)

    @cached_property
    def opens(self) -> Mask:
        """Whether each atom is the first of its text. One more place stands for the end."""
        return self.marked(self.origins)

    @cached_property
    def folded(self) -> list[str]:
        return list(map(str.casefold, self.spellings))

    def marked(self, offsets: Ints) -> Mask:
        """For each atom and for the end, whether it is the first that starts at or after one of `offsets`."""
        marks = np.zeros(len(self) + 1, bool)
        marks[np.searchsorted(self.starts, offsets)] = True
        return marks

    def each(self, values: Sequence[int]) -> Ints:
        """From a value for each spelling to one for each atom."""
        return np.array(values, np.int64)[self.codes]
