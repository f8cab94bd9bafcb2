"""The DAG with real DVC and a real Prefect server."""

import csv
import gzip
import json
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from spanmill.files import digest
from spanmill.telemetry import SWITCHES
from spanmill.workspace import Workspace
from tasks.graph import plan_stages
from tests.pipeline.processes import processes_in, wait_until


@pytest.fixture(scope="module")
def finished(new_study):
    study = new_study()
    # With the switches of a user who has set none.
    command = f"env {' '.join(f'-u {name}' for name in SWITCHES)} spanmill run --jobs 2"
    path = f"{study.env['PYTHONPATH']}:{Path(__file__).with_name('watched')}"
    study.call(command, PYTHONPATH=path, HOSTS_CALLED=str(study.root / "hosts"))
    return study


def task_runs(study):
    return study.recorded("select name, state_name from task_run order by created")


def flow_states(study):
    return [state for (state,) in study.recorded("select state_name from flow_run order by created")]


def assert_scores_are_an_artifact(study):
    [(table,)] = study.recorded("select data from artifact where key = 'scores'")
    assert json.loads(json.loads(table)) == list(csv.DictReader(study.scores().splitlines()))


def test_every_stage_is_a_task_run_and_every_seed_is_scored(finished):
    stages = finished.call("dvc stage list --name-only").split()
    assert len(stages) == 14 and sorted(task_runs(finished)) == sorted(
        (stage, "Completed") for stage in stages
    )
    rows = [line.split(",") for line in finished.scores().splitlines()[1:]]
    assert [row[1:3] for row in rows] == [["crf", "1"], ["crf", "2"], ["tiny", "1"], ["tiny", "2"]]
    assert float(rows[0][5]) > 70 and rows[2][3:] != rows[3][3:]
    assert_scores_are_an_artifact(finished)


def test_a_run_calls_no_host_but_its_own_server(finished):
    assert set((finished.root / "hosts").read_text().split()) == {"127.0.0.1"}


def test_a_second_run_does_no_work(finished, tmp_path):
    study = finished.copy(tmp_path)
    assert re.findall(r"(\S+): done", study.call("spanmill run")) == ["stamp"]
    assert [state for _, state in task_runs(study)].count("Cached") == 13
    assert study.repro() == set()


def test_an_edit_reruns_only_what_it_touches(finished, tmp_path):
    study = finished.copy(tmp_path)
    study.edit("code/spanmill/report/render.py", "\ndef write_report", "\n# edited\ndef write_report")
    assert study.repro() == {"report"}
    crf_cell = {f"{stage}@sample_news-crf" for stage in ("train", "predict", "score", "speed")}
    crf_cell |= {"report", "tag@sample"}
    study.edit("params.yaml", "c2: 0.1", "c2: 0.5")
    assert study.repro() == crf_cell
    study.edit("code/spanmill/classical/features.py", "\ndef describe", "\n# edited\ndef describe")
    study.call("dvc repro stamp")
    assert {stage.name for stage in plan_stages(Workspace(study.root)) if stage.stale} == crf_cell


def test_plain_dvc_gives_the_same_models_and_scores(finished, new_study):
    study = new_study()
    assert len(study.repro()) == 13
    assert study.scores() == finished.scores()
    assert digest(study.root / "models") == digest(finished.root / "models")
    assert digest(study.root / "data/tagged") == digest(finished.root / "data/tagged")
    assert "micro_f1" in study.call("dvc metrics show")
    assert "Micro-F1" in json.loads(study.call("dvc plots show --json"))["data"]


def test_a_clone_pulls_the_same_report_and_trains_nothing(finished, tmp_path):
    study = finished.copy(tmp_path)
    study.edit(".dvc/config", "no_scm = true", "")
    for command in (
        "git init",
        f"dvc remote add --default store {tmp_path / 'remote'}",
        "git add --all",
        "git -c user.name=A -c user.email=a@example.org commit -m Run",
        "dvc push",
        f"git clone . {tmp_path / 'clone'}",
    ):
        study.call(command)
    clone = replace(study, root=tmp_path / "clone")
    assert not (clone.root / "models").exists()
    clone.call("dvc pull")
    assert digest(clone.root / "reports") == digest(finished.root / "reports")
    assert clone.repro() == set()


def test_a_killed_run_leaves_no_process_and_resumes_to_the_same_scores(finished, tmp_path):
    study = finished.copy(tmp_path)
    shutil.rmtree(study.root / "models/sample_news/tiny")
    shutil.rmtree(study.root / ".dvc/cache/files")
    with subprocess.Popen(
        ["spanmill", "run"], cwd=study.root, env=study.env, stderr=subprocess.PIPE, text=True
    ) as run:
        assert any("training tiny" in line and "seed 2" in line for line in run.stderr)
        run.kill()
    wait_until(lambda: not processes_in(study.root))
    assert not (study.root / "models/sample_news/tiny").exists()
    lock = study.root / "dvc.lock"
    lock.write_text(lock.read_text().rpartition("cmd:")[0] + "cm")  # as if DVC had been writing it
    (study.root / ".dvc/tmp/rwlock").write_text("")
    output = study.call("spanmill run --jobs 1")
    assert re.findall(r"training tiny .* seed (\d)", output) == ["2"]
    assert flow_states(study) == ["Completed", "Crashed", "Completed"]
    assert not {"Running", "Pending"} & {state for _, state in task_runs(study)}
    assert study.scores() == finished.scores()


def test_a_failure_stops_only_its_corpus_and_leaves_no_old_score(new_study):
    study = new_study(corpora=("sample_news", "sample_recipes"), taggers=("crf",), sections={"archives": {}})
    study.call("dvc repro score@sample_recipes-crf")
    train = study.root / "data/sample/recipes/train.jsonl"
    train.write_text('{"tokens": ["a", ""], "tags": [0, 0]}\n' + train.read_text())
    study.edit("params.yaml", "c2: 0.1", "c2: 0.5")
    output = study.call("spanmill run", status=1)
    assert "a token is empty in row 0 (train.jsonl:1)" in output and "Traceback" not in output
    assert "Error: validate@sample_recipes failed" in output and "train@sample_recipes" not in output
    assert ("validate@sample_recipes", "Failed") in task_runs(study) and flow_states(study) == ["Failed"]
    assert_scores_are_an_artifact(study)
    assert "sample_news" in study.scores() and "sample_recipes" not in study.scores()


def test_publish_copies_results_and_no_corpus_text(finished, news, tmp_path):
    assert "--out" in finished.call("spanmill publish", status=1)
    finished.call(f"spanmill publish --out {tmp_path}")
    assert (tmp_path / "scores.csv").read_text() == finished.scores()
    assert digest(tmp_path / "dvc.lock") == digest(finished.root / "dvc.lock")
    files = (
        gzip.decompress(f.read_bytes()) if f.suffix == ".gz" else f.read_bytes()
        for f in tmp_path.rglob("*.*")
    )
    published = b"".join(files).decode()
    mentions = [
        s.tokens[x.start : x.end]
        for s, spans in zip(news["test"].sentences(), news["test"].spans())
        for x in spans
    ]
    assert not [words for words in mentions if len(words) > 1 and " ".join(words) in published]


def test_scores_of_data_that_has_since_changed_are_not_published(finished, tmp_path):
    study = finished.copy(tmp_path)
    study.edit("data/sample/news/test.conll", "B-LOC", "B-ORG")
    assert "no cell or curve has a current result" in study.call(
        f"spanmill publish --out {tmp_path / 'out'}", status=1
    )
