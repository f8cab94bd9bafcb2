"""Has CRFsuite learn a linear model, and reads its weights out."""

from itertools import pairwise
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pycrfsuite

from spanmill.classical.features import FeatureIndex
from spanmill.classical.settings import CrfsuiteSettings
from spanmill.schemes import encode
from spanmill.spans import Floats, Ints
from spanmill.tables import Examples


def learn(
    settings: CrfsuiteSettings, train: Examples, chains: Ints
) -> tuple[FeatureIndex, tuple[str, ...], Floats, Floats]:
    """The fields of a `LinearTagger`. `chains` are the bounds of the runs of tokens to learn from."""
    sentences = train.sentences()
    index = FeatureIndex.fit(sentences)
    features = index.features(sentences)
    gold = encode(train.span_array.outermost(), settings.scheme)
    tags = list(map(str, gold.codes.tolist()))  # CRFsuite's dump would garble some names
    trainer = pycrfsuite.Trainer(params=crfsuite_parameters(settings), verbose=False)
    for start, end in pairwise(np.unique(chains).tolist()):
        trainer.append([list(map(str, token)) for token in features[start:end].tolist()], tags[start:end])
    with TemporaryDirectory() as scratch:
        trainer.train(f"{scratch}/model")
        reader = pycrfsuite.Tagger()
        with reader.open(f"{scratch}/model"):
            learned = reader.info()
    return index, tuple(gold.names[int(tag)] for tag in learned.labels), *_arrays(learned, len(index))


def crfsuite_parameters(settings: CrfsuiteSettings) -> dict[str, float]:
    return {
        "c1": settings.c1,
        "c2": settings.c2,
        "max_iterations": settings.iterations,
        "feature.possible_transitions": True,
    }


def _arrays(learned: Any, n_features: int) -> tuple[Floats, Floats]:
    code_of = {tag: code for code, tag in enumerate(learned.labels)}
    weights = np.zeros((n_features, len(code_of)), np.float32)
    for (feature, tag), weight in learned.state_features.items():
        weights[int(feature), code_of[tag]] = weight
    moves = np.zeros((len(code_of) + 1,) * 2, np.float32)
    for (before, after), weight in learned.transitions.items():
        moves[code_of[before], code_of[after]] = weight
    return weights, moves
