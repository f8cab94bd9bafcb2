"""What every family must do. Its test file has a subclass, whose fixture `row` gives small settings."""

from itertools import pairwise

import pytest

import spanmill
from spanmill import Sentence
from spanmill.catalog import parse_tagger
from spanmill.files import digest, files_under
from spanmill.models.model import Model
from spanmill.models.origin import find_model
from spanmill.runs import Run
from spanmill.training import train_model


class Contract:
    least_f1 = 75
    file_with_text = None  # of a family that cannot do without whole sentences

    @pytest.fixture(scope="class")
    @classmethod
    def train(cls, row, news, tmp_path_factory):
        def train_into_folder():
            folder = tmp_path_factory.mktemp("run")
            run = Run(seed=1, threads=1, checkpoints=folder / "checkpoints")
            spec = parse_tagger("tiny", row, "")
            tagger = train_model(spec, news["train"], news["validation"], run, "", folder / "model")
            return Model(find_model(folder / "model"), 1, native=tagger), folder / "model"

        return train_into_folder

    @pytest.fixture(scope="class")
    @classmethod
    def trained(cls, train):
        return train()

    def test_it_learns_its_training_data(self, trained, news):
        assert spanmill.evaluate(trained[0], news["train"]).micro.f1 > self.least_f1

    def test_a_reloaded_model_gives_the_same_spans_and_scores(self, trained, news):
        model, folder = trained
        expected = model.tagger.tag(news["test"].sentences())
        found = spanmill.load(folder, threads=1).tagger.tag(news["test"].sentences())
        assert any(expected) and found == expected
        scores = [span.score for spans in found for span in spans]
        assert scores == [span.score for spans in expected for span in spans]
        assert all(score is None or 0 < score <= 1 for score in scores)

    def test_one_seed_gives_the_same_bytes(self, train, trained):
        assert digest(train()[1]) == digest(trained[1])

    def test_no_file_spells_out_the_training_text(self, trained, news):
        """As a vocabulary does that lists words in the order in which they appeared."""
        words = [word.encode() for word in dict.fromkeys(news["train"].words().to_pylist()) if len(word) > 6]
        for file in (file for file in files_under(trained[1]) if file.name != self.file_with_text):
            places = [place for place in map(file.read_bytes().find, words) if place >= 0]
            assert len(places) < 100 or sum(a < b for a, b in pairwise(places)) < 0.75 * len(places), file

    def test_odd_sentences_get_spans_within_bounds(self, trained):
        sentences = [[], ["\u0301"], [""], ["[SEP]", "</s>", "x" * 5000], ["Orla", "\u200b", "Venn"] * 300]
        found = trained[0].tagger.tag([Sentence(tokens) for tokens in sentences])
        assert len(found) == len(sentences) and trained[0].tagger.tag([]) == []
        assert all(span.end <= len(tokens) for tokens, spans in zip(sentences, found) for span in spans)

    def test_nothing_is_truncated(self, trained, news):
        words = news["train"].words().to_pylist()
        (spans,) = trained[0].tag_tokens([words])
        assert len(words) > 2000 and any(span.start > len(words) - 100 for span in spans)

    def test_entities_are_slices_of_their_text(self, trained, news):
        text = "🚀  " + "\r\n".join(" ".join(sentence.tokens) for sentence in news["train"].sentences()[:20])
        empty, entities = trained[0].tag(["", text])
        assert empty == [] and len(entities) > 10
        assert all(text[e.start : e.end] == e.text == e.text.strip() for e in entities)

    def test_a_text_gets_the_same_entities_whatever_comes_with_it(self, trained, texts):
        model = Model(trained[0].origin, 1, exact=True)
        together = model.tag(texts[:12])
        assert any(together) and together == [model.tag(text) for text in texts[:12]]
