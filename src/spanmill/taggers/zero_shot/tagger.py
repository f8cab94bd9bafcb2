"""Gives each candidate phrase the nearest kind of thing, and joins neighbours into mentions."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import expit

from spanmill.errors import SpanmillError
from spanmill.files import read_json, write_json
from spanmill.phrases import Candidate, candidates, has_capital
from spanmill.runs import Run
from spanmill.schemes import OUTSIDE
from spanmill.spans import Floats, Mask, Sentence, Span, bounds_of, concatenated_ranges
from spanmill.tables import Examples
from spanmill.taggers.zero_shot.encoder import Encoder, means
from spanmill.taggers.zero_shot.examples import Lexicon, ask
from spanmill.taggers.zero_shot.kinds import kinds_of, spelt_out
from spanmill.taggers.zero_shot.prototypes import Prototypes
from spanmill.taggers.zero_shot.rivals import RIVALS, VERB
from spanmill.taggers.zero_shot.settings import Settings

_ALIKE = 0.65  # a rival as near as this to a kind that is asked for does not compete
_FOR_NAMES, _FOR_MODIFIERS = 0.58, 0.46  # shares of the threshold
_SHARPNESS = 20  # turns a lead in similarity into a score
_SENTENCES_AT_ONCE = 2000

Kinds = dict[str, list[str]]  # by type


class _Verdict(NamedTuple):
    kind: int
    label: str
    score: float
    modifies: Mask  # for each kind, whether it may stand in front of a mention


class Tagger:
    def __init__(self, settings: Settings, kinds: Kinds, lexicon: Lexicon, encoder: Encoder) -> None:
        self.threshold, self.kinds, self.lexicon, self.encoder = settings.threshold, kinds, lexicon, encoder
        self.labels, self.common = sorted(kinds), set(lexicon.common)
        self.type_names = {spelt_out(label) + ending for label in kinds for ending in ("", "s")}
        owners, examples = zip(*((label, lexicon.examples[k]) for label in self.labels for k in kinds[label]))
        self.prototypes = Prototypes(encoder, [*examples, *RIVALS], lexicon.common)
        self.owners = np.array([*owners, *[OUTSIDE] * len(RIVALS)])
        directions, rival = self.prototypes.directions, self.owners == OUTSIDE
        self.withdrawn = rival & ((directions @ directions[~rival].T).max(axis=1) >= _ALIKE)
        self.needs_capital = self.prototypes.proper & ~rival

    @classmethod
    def ready_made(cls, settings: Settings, threads: int) -> Self:
        if not (kinds := {label: kinds_of(label, text) for label, text in settings.types.items()}):
            raise SpanmillError("zero-shot: no types to look for. Name and describe them in `types`.")
        if OUTSIDE in kinds:
            raise SpanmillError(f"zero-shot: {OUTSIDE} stands for no type. Give it another name in `types`.")
        if vague := [label for label in kinds if not kinds[label]]:
            raise SpanmillError(f"{vague[0]}: say what this type is, as in `{vague[0]}: a city or river`.")
        asked = {kind for listed in kinds.values() for kind in listed}
        lexicon = ask(settings.masked_lm, tuple(sorted(asked)), threads)
        return cls(settings, kinds, lexicon, Encoder(settings, settings.encoder, settings.revision, threads))

    @classmethod
    def train(cls, settings: Settings, train: Examples, validation: Examples, run: Run) -> Self:
        """Of `train` it reads only the names of the types."""
        types = settings.types or dict.fromkeys(train.span_array.counts()) | run.descriptions
        return cls.ready_made(replace(settings, types=types), run.threads)

    def tag(self, sentences: Sequence[Sentence]) -> list[tuple[Span, ...]]:
        firsts = range(0, len(sentences), _SENTENCES_AT_ONCE)
        return [spans for at in firsts for spans in self._tag(sentences[at : at + _SENTENCES_AT_ONCE])]

    def _tag(self, sentences: Sequence[Sentence]) -> list[tuple[Span, ...]]:
        found = [candidates(sentence.tokens, self.common) for sentence in sentences]
        if not any(found):
            return [()] * len(sentences)
        counts = [len(each) for each in found]
        starts, ends, names, _ = np.array([candidate for each in found for candidate in each]).T
        base = np.repeat(bounds_of(len(sentence.tokens) for sentence in sentences)[:-1], counts)
        states = self.encoder.states(sentences)[concatenated_ranges(base + starts, base + ends)]
        lower = np.array([low for s, each in zip(sentences, found) for low in _in_lower_case(s.tokens, each)])
        verdicts = self._judge(self.prototypes.similarities(means(states, ends - starts)), names > 0, lower)
        return [
            tuple(self._mentions(sentence.tokens, each, verdicts[first:last]))[::-1]
            for sentence, each, (first, last) in zip(sentences, found, pairwise(bounds_of(counts)))
        ]

    def _judge(self, similarities: Floats, names: Mask, lower: Mask) -> list[_Verdict]:
        proper = self.prototypes.proper
        allowed = np.where(self.withdrawn | (lower[:, None] & self.needs_capital), -1, similarities)
        kinds = allowed.argmax(axis=1)
        least = self.threshold * np.where(names & proper[kinds], _FOR_NAMES, 1)
        others = np.where(self.owners == self.owners[kinds, None], -1, allowed).max(axis=1)
        labels = np.where(allowed.max(axis=1) > least, self.owners[kinds], OUTSIDE)
        scores = expit(_SHARPNESS * (allowed.max(axis=1) - np.maximum(others, least))).round(4)
        modifies = allowed > np.maximum(similarities[:, [VERB]], self.threshold * _FOR_MODIFIERS)
        return list(map(_Verdict, kinds.tolist(), labels.tolist(), scores.tolist(), modifies))

    def _mentions(
        self, tokens: Sequence[str], found: list[Candidate], verdicts: list[_Verdict]
    ) -> Iterator[Span]:
        """From the last to the first, since an English phrase ends in its head and grows to the left."""
        at = len(found)
        while at > 0:
            at -= 1
            head, end = verdicts[at], found[at].end
            if head.label == OUTSIDE:
                continue
            while found[at].joined and _belongs(verdicts[at - 1], head):
                at -= 1
            if " ".join(tokens[found[at].start : end]).lower() not in self.type_names:
                yield Span(found[at].start, end, head.label, head.score)

    def parts(self) -> tuple[Any, ...]:
        return self.encoder.model, None  # without a linear head there is no int8 back end

    def save(self, folder: Path) -> None:
        self.encoder.save(folder / "encoder")
        write_json(folder / "examples.json", {"kinds": self.kinds, **asdict(self.lexicon)})

    @classmethod
    def load(cls, settings: Settings, folder: Path, threads: int) -> Self:
        saved = read_json(folder / "examples.json")
        encoder = Encoder(settings, folder / "encoder", None, threads)
        return cls(settings, saved["kinds"], Lexicon(saved["examples"], saved["common"]), encoder)


def _in_lower_case(tokens: Sequence[str], found: list[Candidate]) -> list[bool]:
    """In a sentence without any capital, case says nothing."""
    cased = any(map(has_capital, tokens))
    return [cased and not has_capital(tokens[candidate.start]) for candidate in found]


def _belongs(before: _Verdict, head: _Verdict) -> bool:
    return before.label == head.label or (before.label == OUTSIDE and before.modifies[head.kind])
