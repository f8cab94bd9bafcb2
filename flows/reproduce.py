"""Reproduces the DAG. DVC decides what is stale; Prefect runs and watches it."""

import argparse
import logging
import sys
import time
from typing import Any

from prefect import flow, get_client
from prefect.client.schemas.filters import TaskRunFilter
from prefect.futures import PrefectFuture, as_completed
from prefect.logging.handlers import APILogHandler
from prefect.settings import PREFECT_API_URL, temporary_settings
from prefect.task_runners import ThreadPoolTaskRunner

from flows.server import prefect_api
from spanmill.errors import SpanmillError
from spanmill.machine import usable_cores, visible_gpus
from spanmill.workspace import Workspace
from tasks.graph import plan_stages
from tasks.locks import discard_broken_locks, exclusively
from tasks.schedule import Schedule
from tasks.stages import report_so_far, stop_stages, task_for

log = logging.getLogger("spanmill.run")

Futures = dict[str, PrefectFuture[Any]]
_MAX_JOBS = 256
_RECORD_SECONDS = 60


@flow(task_runner=ThreadPoolTaskRunner(max_workers=_MAX_JOBS))
def reproduce(jobs: int | None = None) -> None:
    """Run each stage once those before it have succeeded. A failure stops only what depends on it."""
    workspace = Workspace()
    jobs = jobs or max(1, usable_cores() // workspace.params.training.threads)
    futures: Futures = {}
    try:
        with exclusively(workspace):
            _run_stages(workspace, jobs, futures)
    finally:
        stop_stages()
    _wait_for_records(futures)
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
            futures[stage.name] = task_for(stage.kind).submit(stage.name, stage.stale, gpu, wait_for=before)
            running[futures[stage.name]] = stage.name
        finished = next(as_completed(list(running)))
        schedule.finish(running.pop(finished), succeeded=_succeeded(finished))
    if "report" not in futures:
        futures["report"] = report_so_far.submit()
        futures["report"].wait()


def _succeeded(future: PrefectFuture[Any]) -> bool:
    future.wait()
    return future.state.is_completed()


def _wait_for_records(futures: Futures) -> None:
    """The server writes task records a moment after it gets them, and ours stops when the flow ends."""
    ids = [future.state.state_details.task_run_id for future in futures.values()]
    ended = TaskRunFilter.model_validate(
        {"id": {"any_": ids}, "state": {"type": {"any_": ["COMPLETED", "FAILED"]}}}
    )
    deadline = time.monotonic() + _RECORD_SECONDS
    with get_client(sync_client=True) as client:
        while not client.read_task_runs(task_run_filter=ended, offset=len(ids) - 1, limit=1):
            if time.monotonic() > deadline:
                log.warning("Prefect has not recorded every task run. The results are not affected.")
                return
            time.sleep(0.2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, help="stages at a time")
    jobs = parser.parse_args().jobs
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        workspace = Workspace()
        report = workspace.report / "index.html"
        with exclusively(workspace), prefect_api() as url, temporary_settings({PREFECT_API_URL: url}):
            try:
                reproduce(jobs)
            finally:
                APILogHandler().flush()
    except SpanmillError as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run the same command to resume.")
    sys.stdout.write(f"{report.resolve()}\n")


if __name__ == "__main__":
    main()
