import shutil
import sys
import tempfile
from dataclasses import replace
from importlib import metadata

import numpy as np
import pytest
import spacy
from spacy.language import Language
from spacy.tokens import Doc

import spanmill
from spanmill import Sentence, Span, SpanmillError
from spanmill.catalog import parse_tagger
from spanmill.files import files_under
from spanmill.runs import Run
from spanmill.tables import Examples
from spanmill.taggers.spacy import training
from spanmill.taggers.spacy.settings import Settings
from spanmill.taggers.spacy.tagger import Tagger
from tests.taggers.contract import Contract

obstacle = Settings(encoder="any").obstacle()
needs_extra = pytest.mark.skipif(bool(obstacle), reason=str(obstacle))


@pytest.fixture(scope="module")
def vectors(news, tmp_path_factory):
    """A pipeline whose vectors give away the type of each word of the sample."""
    nlp, folder = spacy.blank("en"), tmp_path_factory.mktemp("vectors")
    labels = sorted({label for split in news.values() for label in split.span_array.labels})
    for split in news.values():
        for sentence, spans in zip(split.sentences(), split.spans()):
            for span in spans:
                for word in filter(str.istitle, sentence.tokens[span.start : span.end]):
                    nlp.vocab.set_vector(word, 9 * np.eye(len(labels), dtype="f")[labels.index(span.label)])
    nlp.to_disk(folder)
    return str(folder)


def plain_spans(nlp, sentences):
    docs = nlp.pipe(Doc(nlp.vocab, words=list(sentence.tokens)) for sentence in sentences)
    return [tuple(Span(e.start, e.end, e.label_) for e in doc.ents) for doc in docs]


def examples_of(sentences, spans):
    return Examples.of(list(map(Sentence, sentences)), spans)


def train_on(examples, tmp_path, **settings):
    return Tagger.train(
        Settings(**settings), examples, examples, Run(seed=1, threads=1, checkpoints=tmp_path)
    )


class SpacyContract(Contract):
    def test_spacy_itself_loads_the_model_and_finds_the_same(self, trained, news):
        model, folder = trained
        sentences = [sentence for sentence in news["test"].sentences() if len(sentence.tokens) < 16]
        expected = plain_spans(spacy.load(folder / "spacy"), sentences)
        assert sum(map(len, expected)) > 10 and model.tagger.tag(sentences) == expected

    def test_no_path_is_saved(self, trained):
        scratch = tempfile.gettempdir().encode() + b"/"
        assert [f.name for f in files_under(trained[1] / "spacy") if scratch in f.read_bytes()] == []


class TestContract(SpacyContract):
    @pytest.fixture(scope="class")
    @classmethod
    def row(cls, vectors):
        return {"family": "spacy", "vectors": vectors, "epochs": 4}

    def test_it_reads_its_own_copy_of_the_vectors(self, trained, news, tmp_path):
        tagger = Tagger.load(Settings(vectors="gone"), shutil.copytree(trained[1], tmp_path / "moved"), 1)
        with_vectors = tagger.tag(news["test"].sentences())
        assert with_vectors == trained[0].tagger.tag(news["test"].sentences())
        tagger.nlp.vocab.vectors.data[:] = 0
        assert tagger.tag(news["test"].sentences()) != with_vectors

    def test_as_a_ready_made_pipeline_it_keeps_the_parts_around_its_recogniser(self, trained, tmp_path):
        nlp = spacy.load(trained[1] / "spacy")
        nlp.add_pipe("entity_ruler", before="ner").add_patterns([{"label": "ORG", "pattern": "flew"}])
        nlp.to_disk(tmp_path)
        assert ("flew", "ORG") in [(e.text, e.label) for e in spanmill.load(tmp_path).tag("Orla flew home.")]


@needs_extra
class TestEncoderContract(SpacyContract):
    @pytest.fixture(scope="class")
    @classmethod
    def row(cls, encoders):
        schedule = {"epochs": 9, "batch_size": 400, "learning_rate": 0.01}
        return {"family": "spacy", "encoder": encoders["roberta"], **schedule}

    def test_every_word_gets_pieces_and_markup_stays_text(self, trained):
        nlp = trained[0].tagger.nlp
        doc = nlp(Doc(nlp.vocab, words=["</s>", "<pad>", "x" * 500, *["Zqxjkv", "Orla"] * 100]))
        windows = doc._.trf_data.wordpieces.strings
        assert doc._.trf_data.align.lengths.min() > 0
        assert len(windows) > 5 and all(window.count("</s>") <= 1 for window in windows)


def test_without_vectors_it_learns_odd_words_and_types(tmp_path):
    sentences = [["", "Orla Venn", "\n", "flew"], [], ["to", " ", "x"]] * 8
    spans = [(Span(0, 2, "work of/art-1"),), (), (Span(1, 2, "B-O"),)] * 8
    examples = examples_of(sentences, spans)
    tagger = train_on(examples, tmp_path, epochs=15, batch_size=20, language="de")
    assert tagger.nlp.lang == "de" and tagger.tag(examples.sentences()) == spans


def test_a_resumed_training_reaches_the_same_weights_without_repeating_steps(news, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "_MIN_STEPS_BETWEEN_EVALUATIONS", 3)
    few, update, steps = news["train"].take(range(12)), Language.update, []

    def counted(*arguments, **options):
        steps.append(len(steps) + 1)
        if steps[-1] == 8:
            raise KeyboardInterrupt
        return update(*arguments, **options)

    monkeypatch.setattr(Language, "update", counted)
    with pytest.raises(KeyboardInterrupt):
        train_on(few, tmp_path, epochs=7)
    resumed, until_done = train_on(few, tmp_path, epochs=7), len(steps)
    unbroken = train_on(few, tmp_path / "unbroken", epochs=7)
    assert resumed.nlp.to_bytes() == unbroken.nlp.to_bytes() and any(resumed.tag(few.sentences()))
    assert until_done - 1 == len(steps) - until_done > 10


@needs_extra
def test_an_encoder_reads_long_sentences_and_words_without_pieces(encoders, tmp_path):
    examples = examples_of([["\u200b", "Orla"] * 60], [(Span(1, 2, "PER"),)])
    tagger = train_on(examples, tmp_path, encoder=encoders["bert"], epochs=2, batch_size=10, language="it")
    encoder = tagger.nlp.get_pipe("transformer").model.transformer
    assert all(weights.isfinite().all() for weights in encoder.parameters())
    assert len(tagger.tag([Sentence(["\u200b"])])) == 1


@pytest.mark.parametrize("key", ["pipeline", "vectors"])
def test_what_is_not_installed_is_named_with_its_command(key, vectors, tmp_path, monkeypatch):
    settings = Settings(**{key: "en_own_lg"})
    assert settings.obstacle() == "run `python -m spacy download en_own_lg` first."
    assert settings.loading_obstacle() is None and settings.versions() == {}
    assert "neither a folder" in replace(settings, **{key: "no/such"}).obstacle()
    assert replace(settings, **{key: vectors}).obstacle() is None
    (tmp_path / "en_own_lg-1.2.dist-info").mkdir()
    (tmp_path / "en_own_lg-1.2.dist-info/METADATA").write_text("Name: en_own_lg\nVersion: 1.2\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert settings.obstacle() is None and settings.versions() == {"en_own_lg": "1.2"}
    assert "such as en_core_web_lg" in replace(settings, **{key: "en-own-lg"}).obstacle()  # as pip spells it


@needs_extra
def test_only_an_encoder_needs_spacy_transformers(monkeypatch):
    assert Settings(encoder="any").versions() == {
        "spacy-transformers": metadata.version("spacy-transformers")
    }
    monkeypatch.setitem(sys.modules, "spacy_transformers", None)
    assert Settings(encoder="any").obstacle() == "run `pip install spacy-transformers` first."
    assert Settings().obstacle() is None and Settings().versions() == {}


def test_bad_settings_say_what_is_wrong(news, tmp_path):
    with pytest.raises(SpanmillError, match="vectors and encoder exclude each other"):
        parse_tagger("both", {"family": "spacy", "vectors": "a", "encoder": "b"}, "")
    with pytest.raises(SpanmillError, match="cannot load this pipeline"):
        train_on(news["test"], tmp_path, pipeline=str(tmp_path))
    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(SpanmillError, match="has no vectors"):
        train_on(news["test"], tmp_path, vectors=str(tmp_path))
    with pytest.raises(SpanmillError, match="language 'klingon'"):
        train_on(news["test"], tmp_path, language="klingon")
