import pytest

from benchmarks.crf import python_features, train_peer
from spanmill.runs import Run
from spanmill.schemes import Tags, chunk
from spanmill.spans import Sentence, Span
from spanmill.tables import Examples
from spanmill.taggers.crf.settings import Settings
from spanmill.taggers.crf.tagger import Tagger
from tests.taggers.contract import Contract


def test_spans_and_confidences_equal_those_of_crfsuite_on_python_features(news, tmp_path):
    tagger = Tagger.train(
        Settings(), news["train"], news["validation"], Run(seed=1, threads=1, checkpoints=tmp_path)
    )
    peer, sentences = train_peer(news["train"], Settings(), str(tmp_path / "peer")), news["test"].sentences()
    found = tagger.tag(sentences)
    assert sum(map(len, found)) > 50
    for sentence, spans in zip(sentences, found):
        tags = peer.tag(python_features(sentence.tokens))
        assert [spans] == chunk(Tags.from_lists([tags])).to_spans()
        for span in spans:
            least = min(peer.marginal(tags[i], i) for i in range(span.start, span.end))
            assert span.score == pytest.approx(least, abs=1e-3)


class TestContract(Contract):
    @pytest.fixture(scope="class")
    @classmethod
    def row(cls):
        return {"family": "crf", "iterations": 30}


@pytest.mark.parametrize(("types", "prefixes"), [(12, {"O", "B", "E"}), (13, {"O", "B", "I"})])
def test_many_types_get_the_scheme_with_fewer_tags(types, prefixes, tmp_path):
    sentences = [Sentence([f"w{n}", "x", "."]) for n in range(types)]
    train = Examples.of(sentences, [[Span(0, 2, f"T{n}")] for n in range(types)])
    tagger = Tagger.train(Settings(iterations=2), train, train, Run(seed=1, threads=1, checkpoints=tmp_path))
    assert {tag[0] for tag in tagger.tags} == prefixes
