"""Three ways to find the rules of one kind in atoms: as phrases, as affixes and as patterns."""

from collections.abc import Sequence
from itertools import count

import numpy as np
import regex

from spanmill.errors import SpanmillError
from spanmill.spans import Ints
from spanmill.taggers.rules.atoms import Atoms, atoms_of, ways_to_cut
from spanmill.taggers.rules.rule import CASELESS, SUFFIXES, Rule

Matches = Ints  # three rows: the first atom, the atom after the last, and the number of the rule
NO_MATCHES = np.zeros((3, 0), np.int64)

_PATIENCE = 2  # seconds, for one pattern on one paragraph
_WORD_EDGE = r"(?<![\p{Cased}\d](?=[\p{Cased}\d]))"


class Phrases:
    """A trie of atoms, which is walked from every place in the texts at once. Of equal rules, the first."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.caseless = rules[0].kind in CASELESS
        self.ids: dict[str, int] = {}
        children: dict[int, int] = {}  # by parent and atom
        finals: dict[int, int] = {}
        for number, way in ((n, way) for n, rule in enumerate(rules) for way in ways_to_cut(rule.text)):
            node = 0
            for atom in way:
                id_ = self.ids.setdefault(atom.casefold() if self.caseless else atom, len(self.ids))
                node = children.setdefault(node << 32 | id_, len(children) + 1)
            finals.setdefault(node, number)
        # The last edge leads nowhere, so that every search ends on one.
        edges = np.array([*children, np.iinfo(np.int64).max])
        self.edges, self.children = np.sort(edges), np.argsort(edges) + 1
        self.rules = np.full(len(edges), -1)
        self.rules[list(finals)] = list(finals.values())

    def find(self, atoms: Atoms) -> Matches:
        ids = atoms.each([self.ids.get(s, -1) for s in (atoms.folded if self.caseless else atoms.spellings)])
        starts, found = np.flatnonzero(ids >= 0), []
        nodes = np.zeros_like(starts)
        for length in count(1):
            wanted = nodes << 32 | ids[starts + length - 1]  # -1 for an atom that no rule has
            at = np.searchsorted(self.edges, wanted)
            goes_on = self.edges[at] == wanted
            starts, nodes = starts[goes_on], self.children[at[goes_on]]
            found.append(np.stack([starts, starts + length, self.rules[nodes]])[:, self.rules[nodes] >= 0])
            within = ~atoms.opens[starts + length]
            starts, nodes = starts[within], nodes[within]
            if not len(starts):
                break
        return np.hstack(found)


class Affixes:
    """A word must be longer than its affix. Of its affixes, the longest counts."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        numbered = reversed(list(enumerate(rules)))
        self.numbers = {"".join(atoms_of(rule.text)).casefold(): number for number, rule in numbered}
        self.sizes, self.at_end = sorted(set(map(len, self.numbers))), rules[0].kind == SUFFIXES

    def find(self, atoms: Atoms) -> Matches:
        numbers, get = [-1] * len(atoms.folded), self.numbers.get
        for size in self.sizes:
            part = slice(-size, None) if self.at_end else slice(size)
            numbers = [
                get(word[part], n) if len(word) > size else n for word, n in zip(atoms.folded, numbers)
            ]
        rules = atoms.each(numbers)
        starts = np.flatnonzero(rules >= 0)
        return np.stack([starts, starts + 1, rules[starts]])


class Patterns:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self.rules, self.patterns = rules, list(map(_compiled, rules))

    def find(self, atoms: Atoms) -> Matches:
        found = [edges for number in range(len(self.rules)) for edges in self._matches(number, atoms)]
        starts, ends, rules = np.array(found, np.int64).reshape(-1, 3).T
        first, after = np.searchsorted(atoms.starts, starts), np.searchsorted(atoms.ends, ends, "right")
        cuts_none = (first == np.searchsorted(atoms.ends, starts, "right")) & (
            after == np.searchsorted(atoms.starts, ends)
        )
        return np.stack([first, after, rules])[:, cuts_none & (first < after)]

    def _matches(self, number: int, atoms: Atoms) -> list[tuple[int, int, int]]:
        search = self.patterns[number].finditer
        try:
            return [
                (origin + match.start(), origin + match.end(), number)
                for origin, text in zip(atoms.origins.tolist(), atoms.texts)
                for match in search(text, timeout=_PATIENCE)
            ]
        except (TimeoutError, MemoryError):
            raise SpanmillError(
                f"{self.rules[number].place}: this pattern backtracks too much, and was stopped. "
                "Rewrite it without a repeat inside a repeat, or with possessive ones such as `\\w++`."
            ) from None


def _compiled(rule: Rule) -> "regex.Pattern[str]":
    try:
        end = "\n" if regex.compile(rule.text).flags & regex.VERBOSE else ""  # of a comment in it
        return regex.compile(f"{_WORD_EDGE}(?:{rule.text}{end}){_WORD_EDGE}")
    except (regex.error, RecursionError) as error:
        raise SpanmillError(
            f"{rule.place}: not a regular expression ({error}). Correct it, or list it under `names`."
        ) from None
