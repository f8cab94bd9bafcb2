import pytest

from benchmarks.crf import python_features, train_peer
from spanmill.runs import Run
from spanmill.schemes import Tags, chunk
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
