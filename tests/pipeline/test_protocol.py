"""Grids, transfers, ensembles, curves and outside predictions in one real DAG."""

import csv
import io
import re

import pytest

import spanmill
from spanmill.files import digest, remove
from spanmill.lineage.folders import stage_runs
from spanmill.models.manifest import read_manifest


@pytest.fixture(scope="module")
def study(new_study):
    news = {"path": "data/sample/news", "train_sentences": 100}
    transfer = {
        "corpus": "other",
        "tagger": "crf",
        "trained_on": "news",
        "labels": {"ORG": "LOC", "EVENT": "O"},
    }
    study = new_study(
        corpora=(),
        taggers=(),
        sections={
            "corpora": {"news": news, "other": {"path": "data/sample/news", "test_sentences": 30}},
            "taggers": {
                "crf": {"family": "crf", "grid": {"iterations": [1, 30]}},
                "gold": {"family": "outside", "path": "data/sample/news/test.conll"},
                "hmm": {"family": "hmm"},
            },
            "cells": {name: {"corpus": "news", "tagger": name} for name in ("crf", "gold")},
            "transfers": {"over": transfer},
            "ensembles": {"both": {"corpus": "news", "tagger": "vote", "members": ["crf", "gold"]}},
            "curves": {"few": {"corpus": "news", "tagger": "hmm", "sizes": [20, 40], "choice": "suggest"}},
        },
    )
    study.call("spanmill run --jobs 1")
    return study


@pytest.fixture(scope="module")
def scores(study):
    return {(row["tagger"], row["seed"]): row for row in csv.DictReader(io.StringIO(study.scores()))}


def test_the_first_seed_searches_for_all(study):
    first, second = (read_manifest(study.root / "models/news/crf" / seed) for seed in ("", "seeds/2"))
    assert first.settings == second.settings and (len(first.search), len(second.search)) == (2, 0)
    assert "iterations 30" in (study.root / "reports/sample/README.md").read_text()
    assert "sample of at most 100" in (study.root / "reports/sample/README.md").read_text()
    assert len(spanmill.read(study.root / "data/bio/news/train.parquet")) == 100


def test_a_transfer_scores_its_sample_as_evaluate_does_with_that_map(study, scores):
    sample = spanmill.read(study.root / "data/bio/other/test.parquet")
    assert len(sample) == 30
    expected = spanmill.evaluate(study.root / "models/news/crf", sample, labels={"ORG": "LOC", "EVENT": "O"})
    assert float(scores["crf@news", "1"]["micro_f1"]) == pytest.approx(expected.micro.f1, abs=1e-3)
    assert "EVENT mentions dropped" in (study.root / "reports/sample/README.md").read_text()


def test_what_a_tagger_shares_with_gold_is_its_correct_mentions(scores):
    assert scores["gold", "1"]["micro_f1"] == scores["vote", "2"]["precision"] == "100.0000"
    assert scores["vote", "2"]["recall"] == scores["crf", "2"]["recall"]


def test_a_curve_is_a_task_with_a_manifest_and_reaches_the_report(study):
    assert len((study.root / "reports/sample/curves.csv").read_text().splitlines()) == 1 + 2 * 2
    ((task,),) = study.recorded("SELECT id FROM task_run WHERE name = 'curve@few'")
    (run,) = (run for run in stage_runs(study.root) if run.job == "curve few")
    assert run.prefect_task_run == task and [one.kind for one in run.inputs] == ["corpus"]
    (report,) = (run for run in stage_runs(study.root) if run.job == "report")
    assert run.outputs[0].id in [one.id for one in report.inputs]


def test_a_published_study_goes_on_without_its_models(study, tmp_path):
    study.call(f"spanmill publish --out {tmp_path / 'published'}")
    new = study.copy(tmp_path)
    made = set(new.root.glob("data/*")) - {new.root / "data/sample"}
    for path in (*made, *(new.root / name for name in ("models", "reports", "dvc.lock", ".dvc/cache"))):
        remove(path)
    assert "results.json.gz" in new.call("spanmill run --resume data", status=1)
    new.edit("params.yaml", "ORG: LOC", "ORG: PER")  # so that the transfer needs the CRF again
    output = new.call(f"spanmill run --resume {tmp_path / 'published'}")
    ran = set(re.findall(r"^((?!fetch|normalize|validate)\S+@\S+): done", output, re.MULTILINE))
    assert ran == {"train@crf", "predict@crf", "score@crf", "speed@crf", "transfer@over"}
    changed = set(new.scores().splitlines()) ^ set(study.scores().splitlines())
    assert {line.split(",")[1] for line in changed} == {"crf@news"}
    assert digest(new.root / "reports/sample/curves.csv") == digest(study.root / "reports/sample/curves.csv")
    assert '"news/gold"' in (lineage := (new.root / "reports/sample/lineage.json").read_text())
    assert lineage.count('"kind": "model"') == (study.root / "reports/sample/lineage.json").read_text().count(
        '"kind": "model"'
    )


def test_an_edit_to_a_label_map_or_a_vote_trains_nothing(study, tmp_path):
    study = study.copy(tmp_path)
    study.edit("params.yaml", "ORG: LOC", "ORG: LOCK")
    assert "Did you mean 'LOC'" in study.call("spanmill stage transfer over", status=1)
    study.edit("params.yaml", "ORG: LOCK", "ORG: PER")
    study.edit("params.yaml", "tagger: vote", "tagger: vote\n    votes: 1")
    assert study.repro() == {"transfer@over", "ensemble@both", "report"}
