"""Kills, crashes, hangs and a full disk lose nothing."""

import os
import random
import resource
import shutil
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest

import spanmill
from spanmill import SpanmillError
from spanmill.archive.children import Child, Crashed, TimedOut
from spanmill.archive.store import open_store
from spanmill.archive.worker import tag_shard


class InProcess:
    """Workers that call `before` with each shard."""

    count, on_gpu = 1, False

    def __init__(self, before=lambda shard: None):
        self.before = before

    def run(self, job, shard):
        self.before(shard)
        return tag_shard(job, shard)

    def expect(self, shards): ...
    def close(self): ...


@pytest.fixture
def folder(texts, write, tmp_path):
    for number in range(120):
        write(f"Note {number}.\n\n{texts[number % len(texts)]}", f"in/{number:03d}.txt")
    return tmp_path / "in"


def start(folder, model, out, *more, **options):
    command = [sys.executable, "-m", "spanmill", "tag", folder, "--model", model, "--out", out, *more]
    return subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def wait_for_shards(out, count, process):
    while len(list(out.glob("documents/*.parquet"))) < count:
        assert process.poll() is None, process.communicate()
        time.sleep(0.002)


def test_kills_and_other_worker_counts_change_no_row(folder, transformer_model, texts, tables, tmp_path):
    spanmill.load(transformer_model).tag(texts * 2)
    assert spanmill.tag(folder, transformer_model, tmp_path / "whole", workers=1).backend == "int8"
    out, chance = tmp_path / "out", random.Random(0)
    for workers in (2, 1, 3):
        done = len(list(out.glob("documents/*.parquet")))
        with start(folder, transformer_model, out, "--workers", workers, "--shard-size", 1) as process:
            wait_for_shards(out, done + chance.randint(1, 9), process)
            children = psutil.Process(process.pid).children(recursive=True)
            process.kill()
        psutil.wait_procs(children, 0.5)
        while any(psutil.pid_exists(c.pid) and c.status() != psutil.STATUS_ZOMBIE for c in children):
            time.sleep(0.05)
    assert 3 <= spanmill.tag(folder, transformer_model, out, workers=2).unchanged < 120
    assert tables(out) == tables(tmp_path / "whole")


def test_a_killed_worker_changes_no_row(folder, crf_model, tables, tmp_path):
    spanmill.tag(folder, crf_model, tmp_path / "whole", workers=1)
    with start(folder, crf_model, tmp_path / "out", "--workers", 2, "--shard-size", 1) as process:
        wait_for_shards(tmp_path / "out", 5, process)
        psutil.Process(process.pid).children()[0].kill()
        assert "A worker failed" in process.communicate()[1] and process.returncode == 0
    assert tables(tmp_path / "out") == tables(tmp_path / "whole")


def test_a_stop_at_any_rename_or_deletion_loses_nothing(
    crf_model, write, texts, tables, tmp_path, monkeypatch
):
    def tag(out):
        spanmill.tag(tmp_path / "in", crf_model, tmp_path / out, workers=InProcess, shard_size=2, prune=True)
        return tables(tmp_path / out)

    def arrange(*numbers):
        shutil.rmtree(tmp_path / "in", ignore_errors=True)
        for name, number in enumerate(numbers):
            write(texts[number], f"in/{name}.txt")

    def stopping(change):
        def changed(path, *arguments, **options):
            if "parquet" in f"{path}{arguments}" and not next(steps, True):
                raise KeyboardInterrupt
            return change(path, *arguments, **options)

        return changed

    steps = iter([])
    monkeypatch.setattr(Path, "rename", stopping(Path.rename))
    monkeypatch.setattr(Path, "unlink", stopping(Path.unlink))
    old, new = (0, 1, 2, 3, 4), (0, 5, 2, 1)
    expected = {state: arrange(*state) or tag(str(state)) for state in (old, new)}
    for stop in range(12):
        for then in (old, new):
            out = shutil.copytree(tmp_path / str(old), tmp_path / f"{stop}-{then}").name
            arrange(*new)
            steps = iter([True] * stop + [False])
            with pytest.raises(KeyboardInterrupt):
                tag(out)
            arrange(*then)
            assert tag(out) == expected[then]


def test_a_document_that_crashes_workers_costs_only_itself_and_is_tried_again(folder, crf_model, tmp_path):
    def crash_on_one(shard):
        if any(document.item.source.endswith("077.txt") for document in shard):
            raise Crashed("status -11")

    summary = spanmill.tag(folder, crf_model, tmp_path / "out", workers=lambda: InProcess(crash_on_one))
    assert (summary.tagged, summary.failed) == (119, 1) and summary.causes[0].example.endswith("077.txt")
    summary = spanmill.tag(folder, crf_model, tmp_path / "out", workers=InProcess)
    assert (summary.tagged, summary.unchanged) == (120, 119)


def test_workers_that_always_crash_end_the_run(folder, crf_model, tmp_path):
    def crash(shard):
        raise Crashed("status -9")

    with pytest.raises(SpanmillError, match="workers keep failing"):
        spanmill.tag(folder, crf_model, tmp_path / "out", workers=lambda: InProcess(crash))


def test_a_file_that_takes_too_long_costs_only_itself(crf_model, build, write, tmp_path):
    write(build.pdf("Orla Venn left."), "in/slow.pdf")
    write("Tam Quill left.", "in/quick.txt")
    summary = spanmill.tag(tmp_path / "in", crf_model, tmp_path / "out", timeout=1e-6)
    assert (summary.tagged, summary.failed) == (1, 1) and "--timeout" in summary.causes[0].reason
    assert spanmill.tag(tmp_path / "in", crf_model, tmp_path / "out").tagged == 2


def test_a_child_is_replaced_after_a_hang_or_a_crash():
    with closing(Child()) as child:
        with pytest.raises(TimedOut):
            child.call(time.sleep, 1000, timeout=0.01)
        with pytest.raises(Crashed, match="status 3"):
            child.call(os._exit, 3)
        with pytest.raises(Crashed, match="ValueError"):
            child.call(int, "x")
        assert child.call(int, "7") == 7


def test_a_full_disk_stops_the_run_and_it_resumes(folder, crf_model, texts, write, tables, tmp_path):
    write("\n\n".join(texts * 4), "in/last.txt")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    process = start(folder, crf_model, tmp_path / "out", "--shard-size", 10, preexec_fn=limit)
    message = process.communicate()[1]
    assert process.returncode == 1 and "the disk is full" in message and "Traceback" not in message
    assert spanmill.tag(folder, crf_model, tmp_path / "out").unchanged >= 100
    spanmill.tag(folder, crf_model, tmp_path / "whole")
    assert tables(tmp_path / "out") == tables(tmp_path / "whole")


def test_a_second_run_on_one_folder_is_refused(folder, crf_model, tmp_path):
    with open_store(tmp_path / "out", relative=False) as store:
        assert "another run is writing" in start(folder, crf_model, tmp_path / "out").communicate()[1]
        assert store.staging.exists()
