"""What holds for several classical families."""

import numpy as np
import pytest

from benchmarks.classical import token_features, train_pipeline
from spanmill import Sentence, Span
from spanmill.classical.linear import NEGLIGIBLE
from spanmill.taggers.svm.tagger import SHARPNESS
from tests.taggers.classical import best_mentions, examples, fit, legal_paths, mentions

FAMILIES = ("crf", "hmm", "maxent", "svm", "boosted_trees")
TINY = {
    "one sentence": [(["Orla", "Venn", "sang"], [Span(0, 2, "PER")])],
    "two tags": [(["Orla", "sang"], [Span(0, 1, "PER")])],
    "one tag": [(["Orla"], [Span(0, 1, "PER")])],
    "nothing outside": [(["Orla", "Venn"], [Span(0, 2, "PER")])],
    "no mention": [(["it", "rained"], [])],
    "an empty sentence": [([], []), (["Orla", "met", "Ostrel"], [Span(0, 1, "PER"), Span(2, 3, "ORG")])],
}


@pytest.mark.parametrize("two_tags", [False, True])
@pytest.mark.parametrize("family", ["maxent", "svm"])
def test_mentions_and_confidences_follow_from_scikit_learn_on_python_features(family, two_tags, news):
    train = news["train"]
    if two_tags:
        short = [[Span(s.start, s.start + 1, "X") for s in spans] for spans in train.spans()]
        train = examples(*zip([sentence.tokens for sentence in train.sentences()], short))
    spec, tagger = fit(family, train)
    (pipeline, names), sharpness = train_pipeline(spec, train), SHARPNESS if family == "svm" else 1
    solver, sentences = pipeline[-1], [Sentence(sentence.tokens[:3]) for sentence in news["test"].sentences()]
    solver.coef_[:, sharpness * abs(solver.coef_).max(axis=0) <= NEGLIGIBLE] = 0
    column = {names[code]: number for number, code in enumerate(solver.classes_)}
    paths, found = legal_paths(column, 3), tagger.tag(sentences)
    assert sum(map(len, found)) > 10
    for sentence, spans in zip(sentences, found):
        if family == "maxent":
            odds = pipeline.predict_proba(token_features([sentence]))
        else:
            margins = pipeline.decision_function(token_features([sentence]))
            odds = np.exp(sharpness * (np.c_[0 * margins, margins] if two_tags else margins))
        weights = {path: np.prod([row[column[tag]] for row, tag in zip(odds, path)]) for path in paths}
        assert mentions(spans) == pytest.approx(best_mentions(weights), abs=5e-3)


@pytest.mark.parametrize("case", TINY)
@pytest.mark.parametrize("family", FAMILIES)
def test_tiny_data_gives_a_model(family, case, tmp_path, capfd):
    train = examples(*TINY[case])
    spec, tagger = fit(family, train)
    tagger.save(tmp_path)
    sentences = [*train.sentences(), Sentence(["Some", "other", "words"])]
    found = spec.tagger_class().load(spec.settings, tmp_path, 1).tag(sentences)
    assert found == tagger.tag(sentences) and capfd.readouterr() == ("", "")
    assert all(s.label in train.span_array.labels and 0 < s.score <= 1 for spans in found for s in spans)
    if family != "boosted_trees":  # a leaf needs twenty cases
        assert found[:-1] == train.spans()


@pytest.mark.parametrize("family", FAMILIES)
def test_type_names_stay_text(family, tmp_path):
    labels = ["a --> b", "two\nlines", "X-B", "é: 1.0"]
    train = examples(*[([f"Name{n}", "sang"], [Span(0, 1, label)]) for n, label in enumerate(labels)] * 30)
    spec, tagger = fit(family, train)
    tagger.save(tmp_path)
    assert spec.tagger_class().load(spec.settings, tmp_path, 1).tag(train.sentences()) == train.spans()
