"""Finds the seeds, and gives every other candidate phrase the type of its strongest rule."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

import numpy as np

from spanmill.errors import SpanmillError
from spanmill.files import read_json, write_json
from spanmill.phrases import Candidate, candidates
from spanmill.runs import Run
from spanmill.schemes import OUTSIDE
from spanmill.spans import Ints, Sentence, Span
from spanmill.tables import Examples
from spanmill.taggers.seeds import spreading
from spanmill.taggers.seeds.settings import Settings
from spanmill.taggers.seeds.terms import Seeds, Terms, read_seeds
from spanmill.taggers.seeds.views import Pool, common_words, context, spelling

log = logging.getLogger(__name__)

Rules = dict[str, tuple[float, str]]  # a decision list: each feature's strength and type
_LEAST_STRENGTH = 0.5
_NO_RULE = (0.0, OUTSIDE)


class Tagger:
    def __init__(self, seeds: Seeds, rules: Rules, common: Sequence[str]) -> None:
        self.seeds, self.rules, self.common = seeds, rules, set(common)
        self.labels, self.terms = sorted(seeds.keys() - {OUTSIDE}), Terms(seeds)

    @classmethod
    def train(cls, settings: Settings, train: Examples, validation: Examples, run: Run) -> Self:
        seeds, sentences = read_seeds(settings.seeds, train), [*train.sentences(), *run.unlabelled]
        common, types = common_words(sentences), [OUTSIDE, *sorted(seeds.keys() - {OUTSIDE})]
        pool = Pool(sentences, common)
        seeded = _seeded(Terms(seeds), sentences, pool.found, types)
        absent = [label for code, label in enumerate(types) if code and code not in seeded]
        if len(absent) == len(types) - 1:
            raise SpanmillError(
                f"none of the seed terms is in the {len(sentences):,} sentences to learn from. "
                "Give more unlabelled text, or terms that it holds."
            )
        if absent:
            advice = "Check their spelling and capitals"
            log.warning(
                "no seed of %s is in the text, so only those seeds will be found. %s",
                ", ".join(absent),
                advice,
            )
        too_common = ~pool.names & (pool.shares() > settings.commonest(len(sentences)))
        seeded[too_common & (seeded == spreading.UNKNOWN)] = 0
        if settings.method == "similarity":
            labels = spreading.by_similarity(pool, seeded, len(types), settings.threshold)
        else:
            labels = spreading.by_bootstrapping(pool, seeded, len(types), settings.rounds)
        return cls(seeds, _decision_list(pool, labels, types), sorted(common))

    def tag(self, sentences: Sequence[Sentence]) -> list[tuple[Span, ...]]:
        return [self._tag(sentence.tokens) for sentence in sentences]

    def _tag(self, tokens: Sequence[str]) -> tuple[Span, ...]:
        found = candidates(tokens, self.common)
        seeds = list(self.terms.find(tokens, found))
        taken = {at for seed in seeds for at in range(seed.start, seed.end)}
        ruled = self._ruled(tokens, [candidate for candidate in found if candidate.start not in taken])
        spans = sorted(span for span in (*seeds, *ruled) if span.label != OUTSIDE)
        return tuple(_joined(spans, {c.start for c in found if not c.is_name}))

    def _ruled(self, tokens: Sequence[str], found: list[Candidate]) -> Iterator[Span]:
        for candidate in found:
            features = spelling(tokens, candidate) + context(tokens, candidate)
            whole = self.rules.get(features[0])
            strength, label = whole or max(self.rules.get(feature, _NO_RULE) for feature in features)
            yield Span(candidate.start, candidate.end, label, strength)

    def save(self, folder: Path) -> None:
        saved = {
            "seeds": self.seeds,
            "rules": dict(sorted(self.rules.items())),
            "common": sorted(self.common),
        }
        write_json(folder / "rules.json", saved)

    @classmethod
    def load(cls, settings: Settings, folder: Path, threads: int) -> Self:
        saved = read_json(folder / "rules.json")
        return cls(
            saved["seeds"], {key: tuple(rule) for key, rule in saved["rules"].items()}, saved["common"]
        )


def _seeded(terms: Terms, sentences: list[Sentence], found: list[list[Candidate]], types: list[str]) -> Ints:
    """The type of each candidate that is a seed or part of one."""
    seeded = []
    for sentence, each in zip(sentences, found):
        seeds = terms.find(sentence.tokens, each)
        codes = {at: types.index(seed.label) for seed in seeds for at in range(seed.start, seed.end)}
        seeded += [codes.get(candidate.start, spreading.UNKNOWN) for candidate in each]
    return np.array(seeded, np.int64)


def _decision_list(pool: Pool, labels: Ints, types: list[str]) -> Rules:
    rules = {}
    for view in (pool.spelling, pool.context):
        counts = spreading.count(view, labels, len(types))
        strengths = spreading.strengths(counts).round(4)
        for at in np.flatnonzero(strengths.max(axis=1) > _LEAST_STRENGTH).tolist():
            rules[view.features[at]] = (float(strengths[at].max()), types[strengths[at].argmax()])
    return rules


def _joined(spans: list[Span], words: set[int]) -> list[Span]:
    """A word that is no name goes on with a mention of its type that ends just before it."""
    joined: list[Span] = []
    for span in spans:
        if joined and span.start in words and (joined[-1].end, joined[-1].label) == (span.start, span.label):
            joined[-1] = replace(joined[-1], end=span.end, score=min(joined[-1].score or 1, span.score or 1))
        else:
            joined.append(span)
    return joined
