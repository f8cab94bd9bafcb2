import numpy as np
import pytest

from spanmill import Sentence
from spanmill.taggers.boosted_trees import classifier
from spanmill.taggers.boosted_trees.shares import Shares
from tests.taggers.classical import best_mentions, fit, legal_paths, mentions
from tests.taggers.contract import Contract


def test_a_case_learns_from_the_other_parts_and_tagging_from_all():
    random = np.random.default_rng(0)
    features, classes = random.integers(1, 9, (40, 2)) * [2, 2] + [0, 1], random.integers(0, 3, 40)
    shares, columns = Shares.fit(features, classes, 3)

    def expected(case, among):
        counts = [
            np.bincount(classes[among & (features[:, t] == f)], minlength=3) for t, f in enumerate(case)
        ]
        return np.concatenate([(n + np.bincount(classes) / 40) / (n.sum() + 1) for n in counts])

    for number, case in enumerate(features):
        assert columns[number] == pytest.approx(expected(case, np.arange(40) // 4 != number // 4))
    for case in (*features, [0, 999]):
        assert shares.columns(np.array([case]))[0] == pytest.approx(expected(case, np.ones(40, bool)))


def test_mentions_and_confidences_follow_from_lightgbms_probabilities(news, monkeypatch):
    _, tagger = fit("boosted_trees", news["train"], rounds=30)
    sentences = [Sentence(sentence.tokens[:4]) for sentence in news["test"].sentences()]
    quick = tagger.tag(sentences)
    monkeypatch.setattr(classifier, "_SHORTCUT", {})
    monkeypatch.setattr(classifier, "_CASES_AT_ONCE", 7)
    found, certainty = tagger.tag(sentences), tagger.weigh(sentences).certainty
    assert sum(map(len, found)) > 15 and found == quick
    for sentence, spans, least in zip(sentences, found, certainty):
        features, expected = tagger.index.features([sentence]), {}
        tokens = tagger.bounds.trees.predict(tagger.bounds.shares.columns(features))
        tokens = [dict(zip(tagger.bounds.names, row)) for row in tokens]
        paths = legal_paths(tagger.bounds.names, len(tokens))
        weights = {path: np.prod([token[tag] for token, tag in zip(tokens, path)]) for path in paths}
        for (start, end, _), score in best_mentions(weights).items():
            ends = np.array([[*2 * features[start], *2 * features[end - 1] + 1]])
            (types,) = tagger.types.trees.predict(tagger.types.shares.columns(ends))
            expected[start, end, tagger.types.names[types.argmax()]] = score * types.max()
        assert mentions(spans) == pytest.approx(expected, abs=1e-4)
        assert all(least <= span.score for span in spans)


class TestContract(Contract):
    @pytest.fixture(scope="class")
    @classmethod
    def row(cls):
        return {"family": "boosted_trees", "rounds": 30}
