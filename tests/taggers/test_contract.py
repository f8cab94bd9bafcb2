"""What every family must do. A new family needs only a row in ROWS."""

import pytest

import spanmill
from spanmill import Sentence
from spanmill.catalog import family_names, parse_tagger
from spanmill.files import digest
from spanmill.models.model import Model
from spanmill.models.origin import find_model
from spanmill.runs import Run
from spanmill.training import train_model

TINY = {
    "family": "transformer",
    "epochs": 16,
    "patience": 16,
    "learning_rate": 0.005,
    "train_embeddings": True,
}
ROWS = {
    "crf": {"family": "crf", "iterations": 30},
    "spacy": {"family": "spacy", "epochs": 8},
    "softmax head": TINY | {"encoder": "bert"},
    "crf head with context": TINY | {"encoder": "roberta", "head": "crf", "context": 8, "scheme": "BIO"},
    "hub": {"family": "hub"},
}


@pytest.fixture(scope="module", params=ROWS)
def train(request, news, encoders, tmp_path_factory):
    row = ROWS[request.param]
    row = row | ({"model": str(request.getfixturevalue("hub_model"))} if row["family"] == "hub" else {})
    spec = parse_tagger("tiny", row | ({"encoder": encoders[row["encoder"]]} if "encoder" in row else {}), "")

    def train_into_folder():
        folder = tmp_path_factory.mktemp("run")
        run = Run(seed=1, threads=1, checkpoints=folder / "checkpoints")
        tagger = train_model(spec, news["train"], news["validation"], run, "", folder / "model")
        return Model(find_model(folder / "model"), 1, native=tagger), folder / "model"

    return train_into_folder


@pytest.fixture(scope="module")
def trained(train):
    return train()


def test_every_family_is_covered():
    assert sorted({row["family"] for row in ROWS.values()}) == family_names()


def test_it_learns_its_training_data(trained, news):
    assert spanmill.evaluate(trained[0], news["train"]).micro.f1 > 75


def test_a_reloaded_model_gives_the_same_spans_and_scores(trained, news):
    model, folder = trained
    expected = model.tagger.tag(news["test"].sentences())
    found = spanmill.load(folder, threads=1).tagger.tag(news["test"].sentences())
    assert any(expected) and found == expected
    scores = [span.score for spans in found for span in spans]
    assert scores == [span.score for spans in expected for span in spans]
    assert all(score is None or 0 < score <= 1 for score in scores)


def test_one_seed_gives_the_same_bytes(train, trained):
    assert digest(train()[1]) == digest(trained[1])


def test_odd_sentences_get_spans_within_bounds(trained):
    sentences = [[], ["\u0301"], [""], ["[SEP]", "</s>", "x" * 5000], ["Orla", "\u200b", "Venn"] * 300]
    found = trained[0].tagger.tag([Sentence(tokens) for tokens in sentences])
    assert len(found) == len(sentences) and trained[0].tagger.tag([]) == []
    assert all(span.end <= len(tokens) for tokens, spans in zip(sentences, found) for span in spans)


def test_nothing_is_truncated(trained, news):
    words = news["train"].words().to_pylist()
    (spans,) = trained[0].tag_tokens([words])
    assert len(words) > 2000 and any(span.start > len(words) - 100 for span in spans)


def test_entities_are_slices_of_their_text(trained, news):
    text = "🚀  " + "\r\n".join(" ".join(sentence.tokens) for sentence in news["train"].sentences()[:20])
    empty, entities = trained[0].tag(["", text])
    assert empty == [] and len(entities) > 10
    assert all(text[e.start : e.end] == e.text == e.text.strip() for e in entities)


def test_a_text_gets_the_same_entities_whatever_comes_with_it(trained, texts):
    model = Model(trained[0].origin, 1, exact=True)
    together = model.tag(texts[:12])
    assert any(together) and together == [model.tag(text) for text in texts[:12]]
