"""Importing Flair takes seconds, so one model stacks every kind of embedding and serves most tests."""

import json
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file

from benchmarks.flair import ask, start_peer
from spanmill import Sentence, SpanmillError
from spanmill.catalog import parse_tagger
from spanmill.files import digest, files_under
from spanmill.runs import Run
from spanmill.schemes import Tags, chunk, encode
from spanmill.spans import distinct_words
from spanmill.taggers.flair import environment, settings
from spanmill.taggers.flair import tagger as family
from spanmill.taggers.flair.program.loss import crf_loss
from spanmill.taggers.flair.settings import Settings
from tests.taggers.contract import Contract

MISSING = Settings().obstacle()
needs_flair = pytest.mark.skipif(bool(MISSING), reason=str(MISSING))

# Tiny stand-ins, under the names at which Flair looks for its downloads.
MAKE_EMBEDDINGS = """
import json, string, sys, flair
from gensim.models import KeyedVectors

flair.set_seed(0)
alphabet = flair.data.Dictionary()
for letter in string.printable:
    alphabet.add_item(letter)
flair.models.LanguageModel(alphabet, True, 16, 1, 8).save("embeddings/news-forward-0.4.1.pt")
flair.models.LanguageModel(alphabet, False, 16, 1, 8, nout=8, recurrent_type="GRU").save("backward.pt")
words, vectors = json.load(sys.stdin)
glove = KeyedVectors(len(vectors[0]))
glove.add_vectors(words, vectors)
glove.save("embeddings/glove.gensim", separately=["vectors"])
"""


def spec_of(**row):
    return parse_tagger("flair", {"family": "flair", **row}, "row")


def telling_vectors(train):
    """Words lie near others with the same tags, as in real vectors, so that a few epochs are enough."""
    words, rows = distinct_words(train.sentences())
    tags = encode(train.span_array, "IOBES")
    counts = np.zeros((len(words), len(tags.names)))
    np.add.at(counts, (rows, tags.codes), 1)
    counts = counts[np.argsort(words)]  # real ones do not list words in the order of the training text
    return sorted(words), np.tile(4 * counts / counts.sum(axis=1, keepdims=True), 8).tolist()


@needs_flair
class TestContract(Contract):
    @pytest.fixture(scope="class")
    @classmethod
    def row(cls, news, encoders, tmp_path_factory):
        folder = tmp_path_factory.mktemp("flair")
        (folder / "embeddings").mkdir()
        command = [environment.interpreter(), "-I", "-c", MAKE_EMBEDDINGS]
        subprocess.run(
            command, input=json.dumps(telling_vectors(news["train"])).encode(), cwd=folder, check=True
        )
        (folder / "bare.vec").write_text("the 1 2\nof 3 4\n")
        (folder / "headed.txt").write_text("1 3\nthe 5 6 7\n")
        stack = ["vectors:glove", f"vectors:{folder}/bare.vec", f"vectors:{folder}/headed.txt", "words"]
        stack += ["characters", "flair:news-forward", f"flair:{folder}/backward.pt"]
        stack += [f"transformer:{encoders['roberta']}"]
        schedule = {"epochs": 3, "batch_size": 8, "learning_rate": 0.15}
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("FLAIR_CACHE_ROOT", str(folder))
            yield {"family": "flair", "embeddings": stack, "hidden_size": 64, **schedule}

    def test_a_text_gets_the_same_entities_whatever_comes_with_it(self, trained, texts):
        """Flair shapes a batch by what is in it, and torch's rounding depends on the shape."""
        together = [entity for entities in trained[0].tag(texts[:12]) for entity in entities]
        alone = [entity for text in texts[:12] for entity in trained[0].tag(text)]
        assert together and [replace(e, score=0) for e in together] == [replace(e, score=0) for e in alone]
        assert [e.score for e in together] == pytest.approx([e.score for e in alone], abs=1e-5)

    def test_the_tags_are_those_of_flairs_own_predict(self, trained, news):
        rows = news["test"].table["tokens"].to_pylist()
        rows += [news["train"].words().to_pylist()[:300], ["</s>", "New York", "a\nb", "<unk>", "Lisbon"]]
        _, tags = ask(start_peer(trained[1], threads=1), rows, batch_size=8, by_token=True)
        expected = chunk(Tags.from_lists(tags)).to_spans()
        assert sum(map(len, expected)) > 50 and trained[0].tag_tokens(rows) == expected

    def test_an_empty_token_keeps_its_place(self, trained, news):
        tagger, rows = trained[0].tagger, news["train"].table["tokens"].to_pylist()[:40]
        plain = tagger.tag([Sentence([".", "\ufffd", "\ufffd", *row]) for row in rows])
        assert any(plain) and tagger.tag([Sentence([".", "", "", *row]) for row in rows]) == plain

    def test_the_model_holds_its_vectors_and_no_pickle_or_path(self, trained, tmp_path_factory):
        files = [file for file in files_under(trained[1]) if file.name != "manifest.json"]
        assert {file.suffix for file in files} <= {".json", ".safetensors", ".txt"}
        for place in (tmp_path_factory.getbasetemp(), environment.interpreter().parent):
            assert not any(bytes(place) in file.read_bytes() for file in files)
        weights = load_file(trained[1] / "flair.safetensors")
        bare, headed = (weights[f"embeddings.list_embedding_{n}.embedding.weight"] for n in (1, 2))
        assert np.array_equal(bare, [[1, 2], [3, 4], [0, 0]]) and np.array_equal(headed[0], [5, 6, 7])

    def test_a_resumed_training_reaches_the_same_weights(self, trained, row, news, tmp_path, monkeypatch):
        """The first training left its checkpoint from before the last epoch."""
        tagger, run = trained[0].tagger, Run(seed=1, threads=1, checkpoints=trained[1].parent / "checkpoints")
        epochs = []
        monkeypatch.setattr(family.log, "info", lambda _, epoch, *others: epochs.append(epoch))
        tagger.learn(spec_of(**row).settings, news["train"], news["validation"], run)
        tagger.save(tmp_path)
        assert epochs == [3]
        assert digest(tmp_path / "flair.safetensors") == digest(trained[1] / "flair.safetensors")

    def test_a_damaged_model_is_explained(self, trained, tmp_path):
        folder = shutil.copytree(trained[1], tmp_path / "copy")
        (folder / "flair.safetensors").write_bytes(b"cut short")
        with pytest.raises(SpanmillError, match=r"copy: the model is incomplete .* Copy or train it again"):
            trained[0].tagger._ask("load", folder=str(folder))

    def test_a_missing_file_of_embeddings_is_explained(self, trained):
        job = {"seed": 1, "tags": ["O"], "train": [[["a"], []]], "validation": [], "checkpoint": ""}
        with pytest.raises(SpanmillError, match=r"flair:absent\.pt: Flair could not load .* Check the name"):
            trained[0].tagger._ask("train", settings={"embeddings": [["flair", "absent.pt", None]]}, **job)


def test_the_loss_equals_enumeration():
    torch.manual_seed(0)
    emissions, transitions, gold = torch.randn(3, 3, 4), torch.randn(4, 4), [(1, 0, 1), (0, 0), (1,)]

    def score(row, path):
        moves = sum(transitions[after, before] for before, after in pairwise((2, *path, 3)))
        return moves + row[range(len(path)), list(path)].sum()

    expected = sum(
        torch.stack([score(row, path) for path in product(range(4), repeat=len(tags))]).logsumexp(0)
        - score(row, tags)
        for row, tags in zip(emissions, gold)
    )
    torch.testing.assert_close(
        crf_loss(emissions, [3, 2, 1], transitions, torch.tensor(sum(gold, ()))), expected
    )


@needs_flair
def test_the_stamp_covers_the_other_environment_and_the_program(root, tmp_path, monkeypatch):
    pins = dict(line.split("==") for line in (root / "constraints-flair.txt").read_text().split())
    before = spec_of().stamp()["programs"]
    assert before["flair"] == pins["flair"] and before["transformers"].startswith("4.") and before["torch"]
    monkeypatch.setattr(settings, "PROGRAM", shutil.copytree(environment.PROGRAM, tmp_path / "program"))
    assert Settings().versions() == before
    (tmp_path / "program/network.py").write_text("")
    assert Settings().versions() != before


@pytest.mark.parametrize("python", ["absent/python", sys.executable])
def test_an_interpreter_without_flair_gets_the_commands_that_install_it(python, root, monkeypatch):
    monkeypatch.setenv("SPANMILL_FLAIR_PYTHON", python)
    with pytest.raises(SpanmillError, match="SPANMILL_FLAIR_PYTHON names") as error:
        spec_of().require_framework()
    command = shlex.split(str(error.value).split("`")[1])
    assert (
        command[:3] == [sys.executable, "-m", "venv"] and Path(command[-1]) == root / "constraints-flair.txt"
    )
    assert "flair" not in Settings().versions()


def test_results_name_the_embeddings_and_depend_on_local_files(write):
    path = write("the 1 2\n", "my vectors.txt")
    spec = spec_of(embeddings=[f"vectors:{path}", "flair:news-forward", "transformer:org/base@1a2b", "words"])
    assert str(spec.settings) == "Flair LSTM-CRF on embeddings: my vectors.txt + news-forward + base + words"
    assert spec.local_inputs() == [path]
    assert json.dumps(spec.settings.stack()[2]) == '["transformer", "org/base", "1a2b"]'


@pytest.mark.parametrize("embeddings", [["glove"], ["vectors:"], ["words:x"], []])
def test_unknown_embeddings_are_refused(embeddings):
    with pytest.raises(SpanmillError, match="row: embeddings: "):
        spec_of(embeddings=embeddings)
