"""OpenNLP, and with it all that the two Java families share."""

import os
import re
import shutil
import subprocess
import sys
from io import BytesIO
from zipfile import ZipFile

import psutil
import pytest

from benchmarks.java import opennlp_tool
from spanmill import Span
from spanmill.errors import SpanmillError
from spanmill.java.tagging import as_word
from spanmill.runs import Run
from spanmill.taggers.opennlp.settings import JAR, Settings
from spanmill.taggers.opennlp.tagger import Tagger, training_text
from tests.taggers.classical import examples
from tests.taggers.contract import Contract
from tests.taggers.java import JavaContract, own_download_cache  # noqa: F401

needs_jar = pytest.mark.skipif(bool(JAR.obstacle()), reason=str(JAR.obstacle()))


@needs_jar
class TestContract(JavaContract, Contract):
    @pytest.fixture(scope="class")
    @classmethod
    def row(cls):
        return {"family": "opennlp", "iterations": 40}

    tool = staticmethod(opennlp_tool)

    def test_the_model_is_maximum_entropy_and_holds_no_time(self, trained):
        with ZipFile(trained[1] / "opennlp.bin") as model:
            assert model.read("nameFinder.model").startswith(b"\0\3GIS")
            assert {member.date_time[0] for member in model.infolist()} == {1980}
            assert not re.search(rb"#|Timestamp", model.read("manifest.properties"))

    def test_one_jvm_serves_every_batch_and_a_lost_one_is_replaced(self, trained, news):
        tagger, sentences = trained[0].tagger, news["test"].sentences()
        process, expected = tagger.program.process, tagger.tag(sentences)
        assert tagger.tag(sentences * 20) == expected * 20 and tagger.program.process is process
        process.kill()
        with pytest.raises(SpanmillError, match="OpenNLP was stopped"):
            tagger.tag(sentences)
        assert tagger.tag(sentences) == expected

    def test_a_huge_sentence_is_tagged_to_its_end(self, trained, news):
        words = news["train"].words().to_pylist() * 50
        (spans,) = trained[0].tag_tokens([words])
        assert len(words) > 100_000 and spans[-1].start > len(words) - 100

    def test_it_tags_in_the_c_locale_from_folders_with_accents(self, trained, tmp_path):
        folder = shutil.copytree(trained[1], tmp_path / "modèle à moi")
        jars = os.pathsep.join(str(shutil.copy(jar, tmp_path / f"é {jar.name}")) for jar in JAR.files())
        text = "Zoë Ångström flew from São Paulo to Lisbon with Orla Venn."
        code = f"import sys, spanmill; print(ascii(spanmill.load(sys.argv[1], threads=1).tag({text!a})))"
        variables = os.environ | {"LC_ALL": "C", JAR.variable: jars}
        printed = subprocess.check_output([sys.executable, "-c", code, folder], env=variables, text=True)
        assert trained[0].tag(text) and printed.strip() == ascii(trained[0].tag(text))


@needs_jar
def test_a_perceptron_gives_the_spans_of_opennlps_tool(news, tmp_path):
    settings = Settings(algorithm="PERCEPTRON", iterations=20)
    run = Run(seed=1, threads=2, checkpoints=tmp_path)
    tagger = Tagger.train(settings, news["train"], news["test"], run)
    tagger.save(tmp_path)
    with ZipFile(BytesIO(tagger.model)) as model:
        assert model.read("nameFinder.model")[2:].startswith(b"Perceptron")
    found = tagger.tag(news["test"].sentences())
    assert any(found) and found == opennlp_tool(tmp_path, news["test"].sentences())[1]


@needs_jar
def test_training_ends_when_spanmill_is_killed(root, tmp_path):
    code = """
import logging, spanmill
from spanmill.runs import Run
from spanmill.taggers.opennlp.tagger import Settings, Tagger
logging.basicConfig(level="DEBUG", format="%(message)s")
train = spanmill.read_corpus("data/sample/news")["train"]
Tagger.train(Settings(iterations=10**9), train, train, Run(seed=1, threads=1, checkpoints=None))
"""
    variables = os.environ | {"TMPDIR": str(tmp_path)}
    with psutil.Popen(
        [sys.executable, "-c", code], cwd=root, env=variables, stderr=subprocess.PIPE
    ) as parent:
        next(line for line in parent.stderr if b"Performing" in line)
        (java,) = parent.children()
        parent.kill()
    try:
        java.wait(10)
    except psutil.TimeoutExpired:  # a container's first process may never collect it
        assert java.status() == psutil.STATUS_ZOMBIE


@needs_jar
def test_another_jar_is_refused_and_changes_the_stamp(news, tmp_path, monkeypatch):
    before = Settings().versions()
    ZipFile(tmp_path / "other.jar", "w").close()
    monkeypatch.setenv(JAR.variable, str(tmp_path / "other.jar"))
    assert Settings().versions() != before
    with pytest.raises(
        SpanmillError, match=r"other\.jar: this does not work as OpenNLP's jar\. Set SPANMILL"
    ):
        Tagger.train(Settings(), news["train"], news["test"], Run(seed=1, threads=1, checkpoints=tmp_path))


def test_what_is_missing_is_named_with_its_remedy(tmp_path, monkeypatch):
    monkeypatch.setenv(JAR.variable, str(tmp_path / "absent.jar"))
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    assert re.search(r"absent\.jar.*apt-get install opennlp.*needs Java 11", Settings().obstacle())


def test_the_training_file_has_outermost_spans_and_a_blank_line_after_each_sentence():
    data = examples(
        (["New", "York", "Times", "<END>"], [Span(0, 3, "news paper"), Span(0, 2, "city")]),
        (["a b", "c"], [Span(0, 1, "city"), Span(1, 2, "city")]),
    )
    assert training_text(data) == (
        "<START:1> New York Times <END> \\<END>\n\n<START:0> a_b <END> <START:0> c <END>\n\n"
    )


def test_data_without_entities_is_refused(news):
    plain = news["train"].take([row for row, spans in enumerate(news["train"].spans()) if not spans])
    with pytest.raises(SpanmillError, match="has no entities"):
        training_text(plain)


def test_a_word_is_never_empty_long_or_split():
    assert [as_word(token) for token in ("", "a\u00a0b\r\n", "<START:x>", "<b>")] == [
        *("_", "a_b__", "\\<START:x>", "<b>")
    ]
    assert as_word("a" + "x" * 99_999 + "z") == "a" + "x" * 198 + "z"
