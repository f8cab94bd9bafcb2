"""CRFsuite learns the weights. Tagging applies them as one sparse product, which gives its tags faster."""

from itertools import pairwise
from tempfile import TemporaryDirectory
from typing import Self

import numpy as np
import pycrfsuite

from spanmill.classical.features import FeatureIndex
from spanmill.classical.linear import LinearTagger
from spanmill.classical.tagging import gold_tags
from spanmill.runs import Run
from spanmill.tables import Examples
from spanmill.taggers.crf.settings import Settings


class Tagger(LinearTagger):
    name = "crf"

    @classmethod
    def train(cls, settings: Settings, train: Examples, validation: Examples, run: Run) -> Self:
        scheme = settings.scheme_for(len(train.span_array.counts()))
        sentences, gold = train.sentences(), gold_tags(train.span_array, scheme)
        index = FeatureIndex.fit(sentences)
        features = index.features(sentences)
        tags = list(map(str, gold.codes.tolist()))  # CRFsuite's dump would garble some names
        trainer = pycrfsuite.Trainer(params=crfsuite_parameters(settings), verbose=False)
        for start, end in pairwise(np.unique(train.bounds).tolist()):
            trainer.append([list(map(str, token)) for token in features[start:end].tolist()], tags[start:end])
        with TemporaryDirectory() as scratch:
            trainer.train(f"{scratch}/model")
            return cls._from_crfsuite(f"{scratch}/model", index, gold.names)

    @classmethod
    def _from_crfsuite(cls, model: str, index: FeatureIndex, names: tuple[str, ...]) -> Self:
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
        return cls.pruned(index, tuple(names[int(tag)] for tag in code_of), weights, moves, negligible=0)


def crfsuite_parameters(settings: Settings) -> dict[str, float]:
    return {
        "c1": settings.c1,
        "c2": settings.c2,
        "max_iterations": settings.iterations,
        "feature.possible_transitions": True,
    }
