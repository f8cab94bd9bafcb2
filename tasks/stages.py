"""One Prefect task for each kind of stage. DVC runs the command and records the result."""

import logging
import os
import re
import subprocess
import sys
import time
from functools import cache
from pathlib import Path
from typing import Any

from prefect import Task, get_run_logger, task
from prefect.cache_policies import NO_CACHE
from prefect.states import Completed, State

from spanmill.errors import SpanmillError
from tasks.records import run_ids
from tasks.tether import cut, tethered

log = logging.getLogger("spanmill.run")

_RETRY_DELAYS = {"fetch": [5.0]}  # each download also retries by itself
_DVC_CHATTER = re.compile(
    r"$|> |Running stage|Updating lock|Generating lock|To track the changes|To enable auto|\s+git add "
    r"|\s+dvc config |Use `dvc push`|Data and pipelines are up|Stage '.*' didn't change"
    r"|ERROR: failed to reproduce .* exited with 1$|.* had been killed. Auto removed it"
)
_running: set["subprocess.Popen[str]"] = set()


@cache
def task_for(kind: str) -> Task[..., Any]:
    delays = _RETRY_DELAYS.get(kind, [])
    return Task(
        run_stage,
        name=kind,
        task_run_name="{stage}",
        cache_policy=NO_CACHE,
        retries=len(delays),
        retry_condition_fn=lambda task, run, state: "the download failed" in str(state.message),
        retry_delay_seconds=delays or None,
    )


def run_stage(stage: str, stale: bool = True, gpu: str | None = None) -> State | None:
    if not stale:
        return Completed(name="Cached")
    # Without both flags, stages that run side by side fail on each other's locks.
    _run(stage, ["dvc", "--wait-for-lock", "repro", "--single-item", stage], gpu)
    return None


@task(name="report", task_run_name="report", cache_policy=NO_CACHE)
def report_so_far() -> None:
    """After a failure, show the cells that did finish. DVC is not told, so the stage stays stale."""
    _run("report", ["spanmill", "stage", "report"], None)


def stop_stages() -> None:
    for process in list(_running):
        cut(process)


def _run(stage: str, command: list[str], gpu: str | None) -> None:
    # dvc.yaml calls `spanmill`, which must be the one in this environment even if it is not activated.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    env = {"PATH": path} | run_ids() | ({"CUDA_VISIBLE_DEVICES": gpu} if gpu else {})
    started, last = time.monotonic(), "no output"
    with tethered(command, env, subprocess.PIPE) as process:
        _running.add(process)
        for line in map(str.rstrip, process.stdout or ()):
            if not _DVC_CHATTER.match(line):
                log.info("%s: %s", stage, last := line)
                get_run_logger().info("%s", line)
        status = process.wait()
        _running.discard(process)
    if status:
        raise SpanmillError(f"{stage} failed: {last}")
    log.info("%s: done in %.1f s", stage, time.monotonic() - started)
