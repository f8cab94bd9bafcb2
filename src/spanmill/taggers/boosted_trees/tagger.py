"""One classifier marks where mentions are, whatever their type. Another then gives each its type."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
from scipy.special import softmax

from spanmill.chain import Chains, decode_chains, only_legal
from spanmill.classical.features import FeatureIndex
from spanmill.classical.storage import load_with_index, save_with_index
from spanmill.classical.tagging import ChainTagger, gold_tags
from spanmill.runs import Run
from spanmill.schemes import UNTYPED
from spanmill.spans import Ints, Sentence, SpanArray, bounds_of
from spanmill.tables import Examples
from spanmill.taggers.boosted_trees.classifier import Classifier
from spanmill.taggers.boosted_trees.settings import Settings


@dataclass(frozen=True, eq=False)
class Tagger(ChainTagger):
    index: FeatureIndex
    bounds: Classifier  # of tokens, into IOBES tags without a type
    types: Classifier  # of mentions

    @classmethod
    def train(cls, settings: Settings, train: Examples, validation: Examples, run: Run) -> Self:
        sentences, spans = train.sentences(), train.span_array.outermost()
        spans = spans.with_labels(list(spans.counts()))
        index = FeatureIndex.fit(sentences)
        features = index.features(sentences)
        gold = gold_tags(replace(spans, codes=np.zeros_like(spans.codes), labels=(UNTYPED,)), "IOBES")
        bounds = Classifier.fit(features, gold.codes, gold.names, settings, run)
        types = Classifier.fit(mention_features(features, spans), spans.codes, spans.labels, settings, run)
        return cls(index, bounds, types)

    def weigh(self, sentences: Sequence[Sentence]) -> Chains:
        features, tags = self.index.features(sentences), self.bounds.names
        edges = bounds_of(len(sentence.tokens) for sentence in sentences)
        spans, certainty = decode_chains(self.bounds.scores(features), only_legal(tags), tags, edges)
        types = softmax(self.types.scores(mention_features(features, spans)), axis=1)
        scores = (types.max(axis=1) * spans.scores).astype(np.float32)
        np.minimum.at(certainty, spans.sentences, scores)
        typed = replace(spans, codes=types.argmax(axis=1), labels=self.types.names, scores=scores)
        return Chains(typed, certainty)

    def save(self, folder: Path) -> None:
        arrays = self.bounds.arrays("bounds") | self.types.arrays("types")
        strings = self.bounds.strings("bounds") | self.types.strings("types")
        save_with_index(folder / "trees", self.index, arrays, strings)

    @classmethod
    def load(cls, settings: Settings, folder: Path, threads: int) -> Self:
        index, parts = load_with_index(folder / "trees")
        return cls(index, *(Classifier.from_parts(parts, stage, threads) for stage in ("bounds", "types")))


def mention_features(features: Ints, spans: SpanArray) -> Ints:
    """Those of its first token, and those of its last, numbered apart."""
    return np.hstack([2 * features[spans.starts], 2 * features[spans.ends - 1] + 1])
