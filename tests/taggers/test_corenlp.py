"""The real jar is used where SPANMILL_CORENLP_JAR is set. The files and answers are tested everywhere."""

import numpy as np
import pytest

from benchmarks.java import corenlp_tool
from spanmill import Span
from spanmill.catalog import parse_tagger
from spanmill.errors import SpanmillError
from spanmill.java.tagging import read_answers
from spanmill.taggers.corenlp.settings import JAR, Settings
from spanmill.taggers.corenlp.tagger import Tagger, properties, training_text
from tests.taggers.classical import examples
from tests.taggers.contract import Contract
from tests.taggers.java import JavaContract, own_download_cache  # noqa: F401


@pytest.mark.skipif(bool(JAR.obstacle()), reason=str(JAR.obstacle()))
class TestContract(JavaContract, Contract):
    @pytest.fixture(scope="class")
    @classmethod
    def row(cls):
        return {"family": "corenlp", "iterations": 30}

    tool = staticmethod(corenlp_tool)

    def test_a_model_may_not_name_other_classes(self):
        # A serialized java.io.File, as the Java Object Serialization Specification lays it out.
        header = b"\xac\xed\0\5sr\0\x0cjava.io.File\x04\x2d\xa4\x45\x0e\x0d\xe4\xff\3\0\0xp"
        with pytest.raises(SpanmillError, match="REJECTED"):
            Tagger(header, [], 1)


def test_without_the_jar_it_says_where_to_get_it(monkeypatch):
    monkeypatch.delenv(JAR.variable, raising=False)
    with pytest.raises(SpanmillError, match=r"stanford: download .*export SPANMILL_CORENLP_JAR="):
        parse_tagger("stanford", {"family": "corenlp"}, "").require_framework()


@pytest.mark.parametrize(("scheme", "first"), [("BIO", "B"), ("IO", "I")])
def test_the_training_file_has_two_columns_and_a_blank_line_between_sentences(scheme, first):
    data = examples(
        (["New", "York", "Times", ""], [Span(0, 3, "news paper"), Span(0, 2, "city")]),
        ([], []),
        (["São\tPaulo\n"], [Span(0, 1, "city")]),
    )
    expected = f"New\t{first}-1\nYork\tI-1\nTimes\tI-1\n_\tO\n\nSão_Paulo_\t{first}-0\n"
    assert training_text(data, scheme) == expected


def test_the_properties_hold_the_settings_and_no_path():
    text = properties(Settings(sigma=2.5, iterations=7), 3)
    written = dict(line.split("=", 1) for line in text.splitlines())
    assert [written[key] for key in ("sigma", "maxQNItr", "multiThreadGrad")] == ["2.5", "7", "3"]
    assert written["useNGrams"] == "true" and "/" not in text
    assert "maxQNItr=0\n" in properties(Settings(), 1)


def test_answers_become_spans_with_their_least_probability():
    answers = ["B-1 900000 I-1 600000 O 100000 B-0 1000000 ", "I-0 500000 B-0 250000 "]
    found = read_answers(answers, np.array([0, 4, 4, 6]), ["city", "a b/c"]).to_spans()
    assert found == [(Span(0, 2, "a b/c"), Span(3, 4, "city")), (), (Span(0, 1, "city"), Span(1, 2, "city"))]
    assert [span.score for spans in found for span in spans] == [0.6, 1, 0.5, 0.25]


def test_a_short_answer_is_an_error():
    with pytest.raises(SpanmillError, match="tagged 1 of 2 tokens"):
        read_answers(["O 1000000"], np.array([0, 2]), [])
