"""Each mention proposes rules. Those stay that are right often enough on the training data."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import regex

from spanmill.schemes import OUTSIDE
from spanmill.tables import Examples
from spanmill.taggers.rules import rule as kinds
from spanmill.taggers.rules.atoms import atoms_of
from spanmill.taggers.rules.matching import Matcher, Tokens, longest
from spanmill.taggers.rules.rule import Rule
from spanmill.taggers.rules.settings import Settings

_AFFIX_SIZES = (3, 4, 5)
_MOST_PATTERNS = 20  # each is a pass over the text


def learn(train: Examples, settings: Settings) -> list[Rule]:
    teacher = _Teacher(train, settings)
    ordinary = teacher.ordinary_words()
    guesses = [rule for group in teacher.proposals() for rule in teacher.precise(group, ordinary)]
    return [*teacher.names(), *ordinary, *_without_longer_affixes(guesses)]


class _Teacher:
    def __init__(self, train: Examples, settings: Settings) -> None:
        self.tokens, self.settings = Tokens.of(train.sentences()), settings
        self.words, self.opens = train.words().to_pylist(), set(train.bounds.tolist())
        spans = train.span_array.outermost()
        edges = zip(spans.starts.tolist(), spans.ends.tolist())
        self.gold = {edge: spans.labels[code] for edge, code in zip(edges, spans.codes.tolist())}

    def names(self) -> list[Rule]:
        """A name matches in any case if it has several words, or was seen in lower case or in two cases."""
        exact = _commonest(Rule(label, kinds.NAMES, self._text(*edges)) for edges, label in self.gold.items())
        cases = Counter((rule.text.casefold(), rule.label) for rule in exact)
        caseless = _commonest(
            rule._replace(kind=kinds.ANY_CASE)
            for rule in exact
            if " " in rule.text or rule.text.islower() or cases[rule.text.casefold(), rule.label] > 1
        )
        caseless = self._mostly_right(caseless, [])
        labels = {rule.text.casefold(): rule.label for rule in caseless}
        others = [rule for rule in exact if labels.get(rule.text.casefold()) != rule.label]
        return [*self._mostly_right(others, caseless), *caseless]

    def ordinary_words(self) -> list[Rule]:
        """Capitalised words that are hardly ever part of a mention, such as `The` and `Monday`."""
        inside = Counter(word for start, end in self.gold for word in self.words[start:end])
        often = ((word, n) for word, n in Counter(self.words).items() if n >= self.settings.min_count)
        ordinary = (
            word for word, n in often if word.isalpha() and word[0].isupper() and inside[word] <= n / 10
        )
        return [Rule(OUTSIDE, kinds.NAMES, word) for word in ordinary]

    def proposals(self) -> list[list[Rule]]:
        """In groups whose rules do not hide each other."""
        proposed = dict.fromkeys(
            (Rule(label, kind, text.lower() if kind in kinds.CASELESS else text), self._text(*edges))
            for edges, label in self.gold.items()
            for kind, text in self._features(*edges)
        )
        counts, groups = Counter(rule for rule, _ in proposed), defaultdict(list)
        for rule in _commonest(rule for rule, _ in proposed if counts[rule] >= self.settings.min_count):
            groups[rule.kind, len(rule.text) if rule.kind in kinds.AFFIXES else 0].append(rule)
        return [
            rules[: _MOST_PATTERNS if kind == kinds.PATTERNS else None] for (kind, _), rules in groups.items()
        ]

    def precise(self, rules: list[Rule], ordinary: list[Rule]) -> list[Rule]:
        """Each text counts once, since these rules are for the rare ones that no gazetteer has."""
        right, wrong = defaultdict[Rule, set[str]](set), defaultdict[Rule, set[str]](set)
        for start, end, rule in self._found([*ordinary, *rules], compete=False):
            (right if self.gold.get((start, end)) == rule.label else wrong)[rule].add(self._text(start, end))
        return [
            rule
            for rule in rules
            if (hits := len(right[rule])) >= self.settings.min_count
            and 100 * hits >= self.settings.min_precision * (hits + len(wrong[rule]))
        ]

    def _mostly_right(self, rules: list[Rule], rivals: list[Rule]) -> list[Rule]:
        balance = Counter[Rule]()
        for start, end, rule in self._found([*rules, *rivals], compete=True):
            balance[rule] += 1 if self.gold.get((start, end)) == rule.label else -1
        return [rule for rule in rules if balance[rule] >= 0]

    def _features(self, start: int, end: int) -> Iterator[tuple[str, str]]:
        if start not in self.opens:
            yield kinds.AFTER, self._text(start - 1, start)
        if end not in self.opens:
            yield kinds.BEFORE, self._text(end, end + 1)
        if end - start > 1:
            yield kinds.FIRST_WORDS, self._text(start, start + 1)
            yield kinds.LAST_WORDS, self._text(end - 1, end)
        if (text := self._text(start, end)).isalpha() and len(atoms_of(text)) == 1:
            for size in (size for size in _AFFIX_SIZES if size < len(text)):
                yield from ((kinds.PREFIXES, text[:size]), (kinds.SUFFIXES, text[-size:]))
        if any(map(str.isdecimal, text)):
            yield kinds.PATTERNS, _shape(text)

    def _found(self, rules: list[Rule], *, compete: bool) -> Iterator[tuple[int, int, Rule]]:
        matches = self.tokens.matches(matcher := Matcher(rules))
        starts, ends, which = self.tokens.counted_in_tokens(longest(matches) if compete else matches).tolist()
        return zip(starts, ends, map(matcher.rules.__getitem__, which))

    def _text(self, start: int, end: int) -> str:
        return " ".join(" ".join(self.words[start:end]).split())


def _commonest(rules: Iterable[Rule]) -> list[Rule]:
    """Each text with its commonest type, the commonest first."""
    chosen: dict[tuple[str, str], Rule] = {}
    for rule, _ in Counter(rules).most_common():
        text = rule.text.casefold() if rule.kind in kinds.CASELESS else rule.text
        chosen.setdefault((rule.kind, text), rule)
    return [rule for rule in chosen.values() if atoms_of(rule.text)]


def _shape(text: str) -> str:
    """Any number stands for each of its numbers. A space by a mark is optional, since tokenizers add it."""
    atoms = atoms_of(text)
    gaps = [r"\s+" if left.isalnum() and right.isalnum() else " ?" for left, right in pairwise(atoms)]
    return "".join(regex.sub(r"\d+", r"\\d+", regex.escape(a)) + gap for a, gap in zip(atoms, [*gaps, ""]))


def _without_longer_affixes(rules: Sequence[Rule]) -> list[Rule]:
    """`-itis` makes `-ritis` needless."""
    known, shorter = set(rules), {kinds.SUFFIXES: slice(1, None), kinds.PREFIXES: slice(-1)}
    return [
        r for r in rules if r.kind not in shorter or r._replace(text=r.text[shorter[r.kind]]) not in known
    ]
