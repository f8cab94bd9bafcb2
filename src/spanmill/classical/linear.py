"""A weight for each feature and tag, applied as one sparse product. Families differ in how they learn it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from spanmill.chain import Chains, decode_chains
from spanmill.classical.features import UNKNOWN, FeatureIndex
from spanmill.classical.storage import load_with_index, save_with_index
from spanmill.classical.tagging import ChainTagger
from spanmill.spans import Floats, Sentence, bounds_of


@dataclass(frozen=True, eq=False)
class LinearTagger(ChainTagger):
    name: ClassVar[str]  # of its files

    index: FeatureIndex
    tags: tuple[str, ...]
    weights: Floats  # (feature, tag)
    moves: Floats  # as in `chain`

    @classmethod
    def pruned(cls, index: FeatureIndex, tags: tuple[str, ...], weights: Floats, moves: Floats) -> Self:
        """Without the features that have no weight."""
        keep = np.count_nonzero(weights, axis=1) > 0
        keep[UNKNOWN] = True
        return cls(index.subset(keep), tags, weights[keep], moves)

    def emissions(self, sentences: Sequence[Sentence]) -> Floats:
        return self.index.matrix(sentences) @ self.weights

    def weigh(self, sentences: Sequence[Sentence]) -> Chains:
        bounds = bounds_of(len(sentence.tokens) for sentence in sentences)
        return decode_chains(self.emissions(sentences), self.moves, self.tags, bounds)

    def save(self, folder: Path) -> None:
        arrays = {"weights": self.weights, "moves": self.moves}
        save_with_index(folder / self.name, self.index, arrays, {"tags": self.tags})

    @classmethod
    def load(cls, settings: Any, folder: Path, threads: int) -> Self:
        index, parts = load_with_index(folder / cls.name)
        return cls(index, tuple(parts["tags"]), parts["weights"], parts["moves"])
