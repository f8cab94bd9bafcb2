"""The seed terms, and where they occur."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from pathlib import Path

from spanmill.errors import SpanmillError
from spanmill.parsing import parse, read_yaml
from spanmill.phrases import Candidate, has_capital
from spanmill.schemes import OUTSIDE
from spanmill.spans import Span
from spanmill.tables import Examples

Seeds = dict[str, list[str]]  # by type; those under O are of none


def read_seeds(given: Seeds | str, train: Examples) -> Seeds:
    where = given if isinstance(given, str) else "seeds"
    seeds = parse(Seeds, read_yaml(Path(given)), given) if isinstance(given, str) else given
    if not (seeds := seeds or _mentions(train)).keys() - {OUTSIDE}:
        raise SpanmillError(f"{where}: no seed terms. Give some, as in {{drug: [aspirin, insulin]}}.")
    owners: dict[str, str] = {}
    for label, terms in seeds.items():
        if not (label.strip() and terms and all(map(_key, terms))):
            raise SpanmillError(f"{where}: {label!r} has an empty name, list or term. Fill it in.")
        if label in ("o", "0") and given:
            raise SpanmillError(
                f"{where}: write a capital O for terms of no type, or give {label} a longer name."
            )
        for term in terms:
            if (other := owners.setdefault(_key(term), label)) != label:
                raise SpanmillError(f"{where}: {term!r} is a seed of both {other} and {label}. Keep one.")
    return {label: sorted(seeds[label]) for label in sorted(seeds)}


def _mentions(train: Examples) -> Seeds:
    """Each as the type that it has most often."""
    uses: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for sentence, spans in zip(train.sentences(), train.spans()):
        for span in spans:
            term = " ".join(sentence.tokens[span.start : span.end])
            uses[_key(term)][span.label, term] += 1
    seeds: Seeds = {}
    for label, term in (counts.most_common(1)[0][0] for key, counts in uses.items() if key):
        seeds.setdefault(label, []).append(term)
    return seeds


def _key(term: str) -> str:
    """The same however a term is cut into tokens."""
    return reduce(_extended, term.lower().split(), "")


def _extended(key: str, word: str) -> str:
    """A space counts only between two letters, so that `a trial` is not `atrial`."""
    apart = key[-1:].islower() and word[:1].islower() and word not in ("n't", "n’t")
    return f"{key} {word}" if apart else key + word


class Terms:
    def __init__(self, seeds: Seeds) -> None:
        self.seeds = {_key(term): (label, has_capital(term)) for label in seeds for term in seeds[label]}
        self.beginnings = {key[:size] for key in self.seeds for size in range(1, len(key) + 1)}

    def find(self, tokens: Sequence[str], found: list[Candidate]) -> Iterator[Span]:
        """The longest from the left. None cuts into a name, and `US` is not found in `us`."""
        inside, cased = {at for c in found for at in range(c.start + 1, c.end)}, any(map(has_capital, tokens))
        reach = 0
        for start, word in enumerate(tokens):
            if start < reach or start in inside or word.lower() not in self.beginnings:
                continue
            if seeds := [seed for seed in self._from(tokens, start, cased) if seed.end not in inside]:
                reach = seeds[-1].end
                yield seeds[-1]

    def _from(self, tokens: Sequence[str], start: int, cased: bool) -> Iterator[Span]:
        """The seeds that start here, the shortest first."""
        key = ""
        for end in range(start + 1, len(tokens) + 1):
            key = _extended(key, tokens[end - 1].lower())
            if key not in self.beginnings:
                return
            label, needs_capital = self.seeds.get(key, (None, False))
            if label and not (needs_capital and cased and not any(map(has_capital, tokens[start:end]))):
                yield Span(start, end, label, 1.0)
