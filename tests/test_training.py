import pytest

import spanmill
from spanmill import Sentence, training
from spanmill.catalog import parse_tagger
from spanmill.corpora.splitting import subsample
from spanmill.corpora.unseen import unseen
from spanmill.errors import SpanmillError
from spanmill.files import copy, digest
from spanmill.formats.parquet import write_table
from spanmill.models.manifest import read_manifest
from spanmill.runs import Run
from spanmill.tables import Examples

GRID = {"family": "crf", "grid": {"iterations": [1, 30], "c2": [0.1, 50]}}


def test_a_grid_keeps_the_point_that_is_best_on_validation(train_tiny, crf_model, news):
    folder = train_tiny(**GRID)
    manifest = read_manifest(folder)
    assert len(manifest.search) == 4 and len({trial.validation_f1 for trial in manifest.search}) > 2
    assert manifest.validation_f1 == max(trial.validation_f1 for trial in manifest.search)
    assert manifest.validation_f1 == pytest.approx(spanmill.evaluate(folder, news["validation"]).micro.f1)
    assert digest(folder / "crf.safetensors") == digest(crf_model / "crf.safetensors")


def test_an_interrupted_search_trains_no_point_twice(news, tmp_path, monkeypatch):
    trained, train = [], training._Job.learn

    def stop_once(job):
        trained.append((job.spec.settings.iterations, job.spec.settings.c2))
        if len(trained) == 4:
            raise KeyboardInterrupt
        return train(job)

    monkeypatch.setattr(training._Job, "learn", stop_once)
    run = Run(seed=1, threads=1, checkpoints=tmp_path / "checkpoints")
    arguments = parse_tagger("crf", GRID, ""), news["train"], news["validation"], run, "", tmp_path / "model"
    with pytest.raises(KeyboardInterrupt):
        training.train_model(*arguments)
    assert len(list(run.checkpoints.glob("*/crf.safetensors"))) == 1
    training.train_model(*arguments)
    assert trained == [(1, 0.1), (1, 50), (30, 0.1), (30, 50), (30, 50)]
    assert spanmill.load(tmp_path / "model").manifest.settings["iterations"] == 30


def test_a_smaller_subsample_is_part_of_a_larger(news):
    small, large = (subsample(news["train"], size).table["line"].to_pylist() for size in (20, 50))
    assert (len(small), len(large)) == (20, 50) and set(small) < set(large) and large == sorted(large)
    assert large != news["train"].table["line"].to_pylist()[:50]


def test_without_validation_data_nothing_is_scored_or_searched(news, crf_model, tmp_path):
    def train(row, examples):
        run = Run(seed=1, threads=1, checkpoints=tmp_path / "checkpoints")
        training.train_model(
            parse_tagger("crf", row, ""), examples, Examples.of(), run, "", tmp_path / "model"
        )

    train({"family": "crf", "iterations": 30}, news["train"])
    manifest = read_manifest(tmp_path / "model")
    assert manifest.validation_f1 is None and not manifest.measured
    assert digest(tmp_path / "model/crf.safetensors") == digest(crf_model / "crf.safetensors")
    with pytest.raises(SpanmillError, match="one value for each of iterations, c2"):
        train(GRID, news["train"])
    with pytest.raises(SpanmillError, match="learns from labelled sentences"):
        train({"family": "crf"}, Examples.of())


def test_unlabelled_text_lacks_held_out_sentences_however_they_are_split():
    held_out = Examples.of(
        [Sentence(s.split()) for s in ("orla did n't go", "It rained . We left .", "Alas")]
    )
    text = [Sentence(words.split()) for words in ("Orla didn’t go .", "Tam went .", "Tam went .", "We left")]
    text.append(Sentence(["It", "rained", ".", "We", "left", ".", "Alas"]))
    assert unseen(text, [held_out]) == [Sentence(["Tam", "went", "."])]


@pytest.mark.parametrize("name", ["train.conll", "train.txt"])
def test_broken_labelled_data_is_not_taken_for_documents(name, write, tmp_path):
    file = write("Orla B-PER\nVenn I-PER\nsings\n\nOslo B-LOC\n", f"data/{name}")
    for data in (file, file.parent):
        with pytest.raises(SpanmillError, match=rf"(?s){name}:3.*--unlabelled"):
            spanmill.train(data, "seeds", tmp_path / "model", settings={"seeds": {"PER": ["Orla"]}})


def test_a_tagger_that_needs_no_labels_learns_from_documents_alone(cli, write, tmp_path):
    notes, model = write("Then Orla sang. Then Tam sang. It rained.", "notes/a.txt"), tmp_path / "model"
    seeds = ["--tagger", "seeds", "--set", "seeds={PER: [Orla]}", "--out", model]
    for data in (notes, write("Orla O\nsang O\n")):
        assert "--unlabelled" in cli("train", data, *seeds, status=1).stderr
    assert "unlabelled text" in cli("train", *seeds, status=1).stderr
    cli("train", "--unlabelled", notes.parent, *seeds)
    assert [entity.text for entity in spanmill.load(model).tag("Then Tam sang.")] == ["Tam"]
    cli("lineage", "verify", model)
    assert "Name a corpus" in cli("train", "--tagger", "crf", "--out", model, status=1).stderr


def test_a_model_that_finds_nothing_gets_a_warning(cli, write, tmp_path):
    write("Orla B-PER\nsang O\n\nit O\nrained O\n", "data/train.txt")
    data = write("it B-PER\nrained O\nagain O\n", "data/validation.txt").parent
    result = cli("train", data, "--tagger", "rules", "--out", tmp_path / "model")
    assert "F1 is 0. This model found none of the 1 validation mentions" in result.stderr


@pytest.mark.parametrize("validation", ["--validation", "--no-validation"])
@pytest.mark.parametrize("data", ["news", "news/train.parquet"])
def test_a_score_on_training_data_gets_a_warning(data, validation, cli, news, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for split, examples in news.items():
        write_table(examples.table, tmp_path / f"news/{split}.parquet")
    assert "F1 is 0" not in cli("train", data, "--tagger", "hmm", "--out", "model", validation).stderr
    cli("convert", "news/train.parquet", "--out", "copy.conll")

    def warns(*arguments):
        return "trained on this data" in cli("evaluate", "model", *arguments).stderr

    pooled = (data, validation) == ("news", "--no-validation")
    assert warns("news", "--split", "train") and (pooled or warns("copy.conll"))
    assert warns("news", "--split", "validation") == pooled
    assert not warns("news") and not warns("news/test.parquet")


def test_a_model_does_not_replace_its_own_data(cli, crf_model, write, tmp_path):
    copy(crf_model, model := tmp_path / "model")
    kept = write("Orla B-PER\n", "model/mine.txt")
    for arguments in (
        ["train", kept, "--tagger", "crf"],
        ["train", "--unlabelled", kept, "--tagger", "seeds"],
        ["choose", kept],
        ["distill", crf_model, "--documents", kept],
    ):
        assert "is made from" in cli(*arguments, "--out", model, status=1).stderr
    assert kept.exists()
