"""CRFsuite learns the weights. Tagging applies them as one sparse product, which gives its tags faster."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import numpy as np
import pycrfsuite
from safetensors.numpy import load_file, save_file
from scipy.sparse import csr_array

from spanmill.chain import Chains, decode_chains
from spanmill.files import read_json, write_json
from spanmill.runs import Run
from spanmill.schemes import encode
from spanmill.spans import Floats, Sentence, Span, bounds_of
from spanmill.tables import Examples
from spanmill.taggers.crf.features import FIRST_VALUE, TEMPLATES, FeatureIndex
from spanmill.taggers.crf.settings import Settings

_SENTENCES_AT_ONCE = 20_000


@dataclass(frozen=True, eq=False)
class Tagger:
    index: FeatureIndex
    tags: tuple[str, ...]
    weights: Floats  # (feature, tag)
    moves: Floats  # as in `chain`

    @classmethod
    def train(cls, settings: Settings, train: Examples, validation: Examples, run: Run) -> Self:
        sentences = train.sentences()
        index = FeatureIndex.fit(sentences)
        features = index.features(sentences)
        trainer = pycrfsuite.Trainer(params=crfsuite_parameters(settings), verbose=False)
        gold = encode(train.span_array.outermost(), settings.scheme).to_lists()
        for (start, end), tags in zip(pairwise(train.bounds.tolist()), gold):
            if tags:
                trainer.append([list(map(str, token)) for token in features[start:end].tolist()], tags)
        with TemporaryDirectory() as scratch:
            trainer.train(f"{scratch}/model")
            return cls._from_crfsuite(f"{scratch}/model", index)

    @classmethod
    def _from_crfsuite(cls, model: str, index: FeatureIndex) -> Self:
        reader = pycrfsuite.Tagger()
        with reader.open(model):
            learned = reader.info()
        code_of = {tag: code for code, tag in enumerate(learned.labels)}
        weights = np.zeros((len(index), len(code_of)), np.float32)
        for (feature, tag), weight in learned.state_features.items():
            weights[int(feature), code_of[tag]] = weight
        moves = np.zeros((len(code_of) + 1,) * 2, np.float32)
        for (before, after), weight in learned.transitions.items():
            moves[code_of[before], code_of[after]] = weight
        keep = np.count_nonzero(weights, axis=1) > 0
        keep[0] = True  # stands for unknown features
        return cls(index.subset(keep), tuple(code_of), weights[keep], moves)

    def tag(self, sentences: Sequence[Sentence]) -> list[tuple[Span, ...]]:
        starts = range(0, len(sentences), _SENTENCES_AT_ONCE)
        parts = (self.weigh(sentences[start : start + _SENTENCES_AT_ONCE]) for start in starts)
        return [spans for part in parts for spans in part.spans.to_spans()]

    def weigh(self, sentences: Sequence[Sentence]) -> Chains:
        features = self.index.features(sentences)
        rows = np.arange(0, features.size + 1, len(TEMPLATES), dtype=np.int32)
        active = (np.ones(features.size, np.float32), features.ravel(), rows)
        emissions = csr_array(active, shape=(len(features), len(self.weights))) @ self.weights
        bounds = bounds_of(len(sentence.tokens) for sentence in sentences)
        return decode_chains(emissions, self.moves, self.tags, bounds)

    def save(self, folder: Path) -> None:
        keys = {f"keys.{number}": keys for number, keys in enumerate(self.index.keys)}
        save_file({"weights": self.weights, "moves": self.moves, **keys}, folder / "crf.safetensors")
        write_json(folder / "crf.json", {"tags": self.tags, "values": list(self.index.values)})

    @classmethod
    def load(cls, settings: Settings, folder: Path, threads: int) -> Self:
        arrays, strings = load_file(folder / "crf.safetensors"), read_json(folder / "crf.json")
        values = {string: number for number, string in enumerate(strings["values"], FIRST_VALUE)}
        index = FeatureIndex(values, [arrays[f"keys.{number}"] for number in range(len(TEMPLATES))])
        return cls(index, tuple(strings["tags"]), arrays["weights"], arrays["moves"])


def crfsuite_parameters(settings: Settings) -> dict[str, float]:
    return {
        "c1": settings.c1,
        "c2": settings.c2,
        "max_iterations": settings.iterations,
        "feature.possible_transitions": True,
    }
