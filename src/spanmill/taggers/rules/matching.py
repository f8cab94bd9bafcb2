"""Finds every match of some rules, and keeps the longest of those that overlap."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from operator import attrgetter
from typing import Self

import numpy as np

from spanmill.schemes import OUTSIDE
from spanmill.spans import Ints, Mask, Sentence, bounds_of, concatenated_ranges
from spanmill.taggers.rules.atoms import Atoms
from spanmill.taggers.rules.finders import NO_MATCHES, Affixes, Matches, Patterns, Phrases
from spanmill.taggers.rules.rule import AFFIXES, AFTER, BEFORE, FIRST_WORDS, LAST_WORDS, PATTERNS, Rule

_BESIDE_CAPITALS = (FIRST_WORDS, LAST_WORDS, AFTER, BEFORE)


class Matcher:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self.rules: list[Rule] = []  # in order of precedence
        self.finders: list[tuple[str, int, Phrases | Affixes | Patterns]] = []
        for _, group in groupby(sorted(rules, key=attrgetter("rank")), attrgetter("rank")):
            kind = (alike := list(group))[0].kind
            finder = Patterns if kind == PATTERNS else Affixes if kind in AFFIXES else Phrases
            self.finders.append((kind, len(self.rules), finder(alike)))
            self.rules += alike
        self.forbids = np.array([rule.label == OUTSIDE for rule in self.rules], bool)

    def matches(self, atoms: Atoms, stops: Mask) -> Matches:
        """Capitalised words do not run on into an atom that `stops` marks."""
        found = [(kind, finder.find(atoms) + np.c_[[0, 0, first]]) for kind, first, finder in self.finders]
        whole = np.hstack([NO_MATCHES, *(matches for kind, matches in found if kind not in _BESIDE_CAPITALS)])
        if not (triggers := [(kind, matches) for kind, matches in found if kind in _BESIDE_CAPITALS]):
            return whole
        forbidden = concatenated_ranges(*whole[:2, self.forbids[whole[2]]])
        reach = _capitalised_runs(atoms, stops, forbidden)
        return np.hstack([whole, *(_beside(kind, matches, atoms, *reach) for kind, matches in triggers)])


def _capitalised_runs(atoms: Atoms, stops: Mask, forbidden: Ints) -> tuple[Ints, Ints]:
    """For each place between atoms: where a run that ends there starts, and where one from there ends."""
    capital = atoms.each([s[0].isupper() for s in atoms.spellings]) > 0
    capital[forbidden] = False
    initial = capital & (atoms.ends - atoms.starts == 1)
    dot, joiner = (atoms.each([s in marks for s in atoms.spellings]) > 0 for marks in (".", "-'&"))
    touches = atoms.ends[:-1] == atoms.starts[1:]
    inside = capital.copy()
    inside[1:] |= dot[1:] & touches & initial[:-1]  # J. Venn
    inside[1:-1] |= joiner[1:-1] & touches[:-1] & touches[1:] & capital[:-2] & capital[2:]  # Jean-Luc
    edge = stops | ~(np.r_[False, inside] & np.r_[inside, False])
    places = np.arange(len(atoms) + 1)
    earlier = np.maximum.accumulate(np.where(edge, places, 0))
    later = np.minimum.accumulate(np.where(edge, places, len(atoms))[::-1])[::-1]
    return (
        np.r_[0, np.where(inside, earlier[:-1], places[1:])],
        np.r_[np.where(capital, later[1:], places[:-1]), len(atoms)],
    )


def _beside(kind: str, triggers: Matches, atoms: Atoms, back: Ints, forth: Ints) -> Matches:
    starts, ends, rules = triggers
    if kind in (AFTER, FIRST_WORDS):
        found = np.stack([ends if kind == AFTER else starts, forth[ends], rules])
        return found[:, (forth[ends] > ends) & ~atoms.opens[ends]]
    found = np.stack([back[starts], starts if kind == BEFORE else ends, rules])
    return found[:, (back[starts] < starts) & ~atoms.opens[starts]]


def longest(matches: Matches) -> Matches:
    """In the order of the text. Of equally long ones, the earlier rule's stays, or else the earlier match."""
    starts, ends, rules = matches
    order = np.lexsort((starts, rules, starts - ends))
    taken, kept = bytearray(int(ends.max(initial=0))), []
    for index, start, end in zip(order.tolist(), starts[order].tolist(), ends[order].tolist()):
        if not (taken[start] or taken[end - 1]):  # a longer one cannot lie between these two
            taken[start:end] = b"\1" * (end - start)
            kept.append(index)
    return matches[:, kept][:, np.argsort(starts[kept])]


@dataclass(frozen=True, eq=False)
class Tokens:
    """Sentences that come split. A match must then cover whole tokens."""

    atoms: Atoms
    bounds: Ints  # as in `SpanArray`
    owners: Ints  # the token of each atom
    edges: Mask  # whether each atom, and the end, is the first of its token

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> Self:
        atoms = Atoms.of([" ".join(sentence.tokens) for sentence in sentences])
        bounds = bounds_of(len(sentence.tokens) for sentence in sentences)
        lengths = map(len, chain.from_iterable(sentence.tokens for sentence in sentences))
        offsets = bounds_of(np.fromiter(lengths, np.int64) + 1)
        sizes = np.diff(bounds)  # a sentence without tokens has a space too
        offsets = offsets[:-1] + np.repeat(np.cumsum(sizes == 0), sizes)
        owners = np.searchsorted(offsets, atoms.starts, "right") - 1
        return cls(atoms, bounds, owners, atoms.marked(np.r_[offsets, atoms.origins]))

    def matches(self, matcher: Matcher) -> Matches:
        found = matcher.matches(self.atoms, self.atoms.opens)
        return found[:, self.edges[found[0]] & self.edges[found[1]]]

    def counted_in_tokens(self, matches: Matches) -> Matches:
        return np.stack([self.owners[matches[0]], self.owners[matches[1] - 1] + 1, matches[2]])
