"""Reproduces the DAG. DVC decides what is stale; Prefect runs and watches it."""

import argparse
import sys
from typing import Any

from prefect import flow
from prefect.futures import PrefectFuture, as_completed
from prefect.task_runners import ThreadPoolTaskRunner
from pydantic import PositiveInt

from flows.server import recording
from spanmill.errors import SpanmillError
from spanmill.machine import usable_cores, visible_gpus
from spanmill.stages.resuming import is_carried_over
from spanmill.workspace import Workspace
from tasks.artifacts import publish_scores
from tasks.endings import WATCHED
from tasks.graph import plan_stages
from tasks.locks import discard_broken_locks
from tasks.records import wait_for_records
from tasks.schedule import Schedule
from tasks.stages import report_so_far, stop_stages, task_for

Futures = dict[str, PrefectFuture[Any]]
_MAX_JOBS = 256


@flow(task_runner=ThreadPoolTaskRunner(max_workers=_MAX_JOBS), **WATCHED)
def reproduce(jobs: PositiveInt | None = None) -> None:
    """Run each stage once those before it have succeeded. A failure stops only what depends on it."""
    workspace = Workspace()
    jobs = jobs or max(1, usable_cores() // workspace.params.training.threads)
    futures: Futures = {}
    try:
        with workspace.exclusively():
            _run_stages(workspace, jobs, futures)
    finally:
        stop_stages()
    scores = workspace.report / "scores.csv"
    if "report" in futures and futures["report"].state.is_completed() and scores.exists():
        publish_scores(scores)
    wait_for_records(len(futures))
    if failed := [name for name, future in futures.items() if not future.state.is_completed()]:
        raise SpanmillError(f"{', '.join(failed)} failed, so the stages after that were not run.")


def _run_stages(workspace: Workspace, jobs: int, futures: Futures) -> None:
    discard_broken_locks(workspace)
    # What is stale is known only once the stamps are fresh.
    futures["stamp"] = task_for("stamp").submit("stamp")
    if not _succeeded(futures["stamp"]):
        return
    schedule = Schedule(plan_stages(workspace), jobs, visible_gpus())
    running: dict[PrefectFuture[Any], str] = {}
    while (ready := schedule.start_ready()) or running:
        for stage, gpu in ready:
            before = [futures[name] for name in ("stamp", *stage.upstream)]
            stale = stage.stale and not is_carried_over(workspace, stage.name)
            futures[stage.name] = task_for(stage.kind).submit(stage.name, stale, gpu, wait_for=before)
            running[futures[stage.name]] = stage.name
        finished = next(as_completed(list(running)))
        schedule.finish(running.pop(finished), succeeded=_succeeded(finished))
    if "report" not in futures:
        futures["report"] = report_so_far.submit()
        futures["report"].wait()


def _succeeded(future: PrefectFuture[Any]) -> bool:
    future.wait()
    return future.state.is_completed()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, help="stages at a time")
    jobs = parser.parse_args().jobs
    try:
        workspace = Workspace()
        report = workspace.report / "index.html"
        with workspace.exclusively(), recording():
            reproduce(jobs)
    except SpanmillError as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run the same command to resume.")
    sys.stdout.write(f"{report.resolve()}\n")


if __name__ == "__main__":
    main()
