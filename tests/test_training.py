import pytest

import spanmill
from spanmill import Sentence, training
from spanmill.catalog import parse_tagger
from spanmill.corpora.splitting import subsample
from spanmill.corpora.unseen import unseen
from spanmill.errors import SpanmillError
from spanmill.files import digest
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


def test_broken_labelled_data_is_not_taken_for_documents(write, tmp_path):
    file = write("Orla B-PER\nVenn I-PER\nsings\n\nOslo B-LOC\n", "data/train.conll")
    for data in (file, file.parent):
        with pytest.raises(SpanmillError, match=r"train\.conll:3"):
            spanmill.train(data, "seeds", tmp_path / "model", settings={"seeds": {"PER": ["Orla"]}})
