"""A weight for each feature and tag, applied as one sparse product. Families differ in how they learn it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from spanmill.chain import Chains, decode_chains, only_legal
from spanmill.classical.features import UNKNOWN, FeatureIndex
from spanmill.classical.storage import load_with_index, save_with_index
from spanmill.classical.tagging import ChainTagger, gold_tags
from spanmill.spans import Floats, Sentence, bounds_of
from spanmill.tables import Examples

NEGLIGIBLE = 0.05  # an L2 penalty leaves most features with less


@dataclass(frozen=True, eq=False)
class LinearTagger(ChainTagger):
    name: ClassVar[str]  # of its files

    index: FeatureIndex
    tags: tuple[str, ...]
    weights: Floats  # (feature, tag)
    moves: Floats  # as in `chain`

    @classmethod
    def pruned(
        cls, index: FeatureIndex, tags: tuple[str, ...], weights: Floats, moves: Floats, *, negligible: float
    ) -> Self:
        """Without the features whose weights are all within `negligible` of zero."""
        keep = np.maximum(weights.max(axis=1), -weights.min(axis=1)) > negligible
        keep[UNKNOWN] = True
        return cls(index.subset(keep), tags, np.ascontiguousarray(weights[keep], np.float32), moves)

    @classmethod
    def from_classifier(cls, classifier: Any, train: Examples, scheme: str, sharpness: float = 1) -> Self:
        """Fit a linear scikit-learn classifier to single tokens, whose tags need only be legal together.

        `sharpness` turns its scores into log-probabilities, and changes no path.
        """
        sentences, gold = train.sentences(), gold_tags(train.span_array, scheme)
        index, moves = FeatureIndex.fit(sentences), only_legal(gold.names)
        weights = np.zeros((len(index), len(gold.names)), np.float32)
        if len(gold.names) > 1:
            classifier.fit(index.matrix(sentences), gold.codes)
            scored = len(classifier.coef_)  # of two classes, only the second gets a score
            weights[:, -scored:] = classifier.coef_.T
            weights *= sharpness
            moves[:, -scored - 1 : -1] += sharpness * classifier.intercept_  # one move reaches each token
        return cls.pruned(index, gold.names, weights, moves, negligible=NEGLIGIBLE)

    def weigh(self, sentences: Sequence[Sentence]) -> Chains:
        bounds = bounds_of(len(sentence.tokens) for sentence in sentences)
        return decode_chains(self.index.matrix(sentences) @ self.weights, self.moves, self.tags, bounds)

    def save(self, folder: Path) -> None:
        arrays = {"weights": self.weights, "moves": self.moves}
        save_with_index(folder / self.name, self.index, arrays, {"tags": self.tags})

    @classmethod
    def load(cls, settings: Any, folder: Path, threads: int) -> Self:
        index, parts = load_with_index(folder / cls.name)
        return cls(index, tuple(parts["tags"]), parts["weights"], parts["moves"])
