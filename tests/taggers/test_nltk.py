import nltk
import pytest

from spanmill import Sentence, Span, SpanmillError
from spanmill.catalog import parse_tagger
from spanmill.taggers.nltk.settings import Settings
from spanmill.taggers.nltk.tagger import Tagger
from tests.taggers.contract import Contract

MISSING = Settings().obstacle()
pytestmark = pytest.mark.skipif(bool(MISSING), reason=str(MISSING))


class TestContract(Contract):
    least_f1 = 30  # It has not seen these texts, and lacks some of their types.

    @pytest.fixture(scope="class")
    @classmethod
    def row(cls):
        places = dict.fromkeys(["GPE", "GSP", "LOCATION", "FACILITY"], "LOC")
        return {"family": "nltk", "labels": {"PERSON": "PER", "ORGANIZATION": "ORG", **places}}


@pytest.fixture(scope="module")
def tagger():
    return Tagger()


def spans_of(tree):
    start = 0
    for node in tree:
        if isinstance(node, nltk.Tree):
            yield Span(start, start + len(node), node.label())
        start += len(node) if isinstance(node, nltk.Tree) else 1


def test_spans_are_those_of_ne_chunk_sents(tagger, news):
    sentences = [sentence.tokens for sentence in news["train"].sentences()]
    sentences += [[], [""], ["Orla Venn", "\n", "of", "Paris/NNP", "(S", "repr-None"]]
    expected = [tuple(spans_of(tree)) for tree in nltk.ne_chunk_sents(nltk.pos_tag_sents(sentences))]
    assert {span.label for spans in expected for span in spans} >= {"PERSON", "ORGANIZATION", "GPE"}
    assert tagger.tag(list(map(Sentence, sentences))) == expected


def test_a_score_is_the_least_probability_that_nltk_gives_its_tags(tagger, news):
    chunker = nltk.chunk.ne_chunker()._tagger
    sentences = news["test"].sentences()[:10]
    scores, expected = [], []
    for sentence, spans in zip(sentences, tagger.tag(sentences)):
        words = nltk.pos_tag(sentence.tokens)
        tags = [tag for _, tag in chunker.tag(words)]
        features = [chunker.feature_detector(words, index, tags) for index in range(len(words))]
        sure = [chunker.classifier().prob_classify(f).prob(tag) for f, tag in zip(features, tags)]
        scores += [span.score for span in spans]
        expected += [min(sure[span.start : span.end]) for span in spans]
    assert len(scores) > 10 and scores == pytest.approx(expected)


def test_missing_data_is_named_and_not_downloaded(tmp_path, monkeypatch):
    assert len(set(Settings().versions().values())) == 3
    (tmp_path / "corpora/words").mkdir(parents=True)
    (tmp_path / "corpora/words/en-basic").write_text("a\n")
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    monkeypatch.setattr(nltk, "download", lambda *_, **__: pytest.fail("downloaded"))
    command = "`python -m nltk.downloader averaged_perceptron_tagger_eng maxent_ne_chunker_tab`"
    with pytest.raises(SpanmillError, match=command):
        parse_tagger("nltk", {"family": "nltk"}, "").tagger_class()
