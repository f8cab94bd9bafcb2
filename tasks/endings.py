"""Sees to it that every flow run ends in Prefect's records, even one that is killed outright.

A run locks a file named by its id for as long as its process lives. A later run that can take that lock
knows that the process has gone.
"""

import fcntl
import logging
import os
from contextlib import suppress
from typing import Any
from uuid import UUID

from prefect import Flow, get_client
from prefect.client.schemas.filters import FlowRunFilter, TaskRunFilter
from prefect.client.schemas.objects import FlowRun
from prefect.exceptions import ObjectNotFound
from prefect.states import Cancelled, Crashed, State

from spanmill.escaping import visible
from spanmill.files import atomic, files_under
from spanmill.workspace import Workspace

log = logging.getLogger("spanmill.run")

_MARKS = Workspace().state / "runs"
_UNFINISHED = TaskRunFilter.model_validate({"state": {"type": {"any_": ["PENDING", "RUNNING"]}}})


def end_killed_runs() -> None:
    for mark in files_under(_MARKS):
        with suppress(BlockingIOError, FileNotFoundError), mark.open("r+") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            with suppress(ObjectNotFound):  # it was deleted, or is another server's
                end_run(UUID(mark.name))
            mark.unlink()


def end_run(run_id: UUID) -> None:
    """Of a run whose process has gone. This also frees its deployment's slot."""
    with get_client(sync_client=True) as client:
        state = client.read_flow_run(run_id).state
        if not state or state.is_completed() or state.is_failed() or state.is_scheduled():
            return
        ending = Cancelled if state.is_cancelling() or state.is_cancelled() else Crashed
        if not state.is_final():
            client.set_flow_run_state(run_id, ending(message="Its process was stopped."), force=True)
        its = FlowRunFilter.model_validate({"id": {"any_": [run_id]}})
        for task in client.read_task_runs(flow_run_filter=its, task_run_filter=_UNFINISHED):
            client.set_task_run_state(task.id, ending(message="Its flow run was stopped."), force=True)


def _mark_as_alive(flow: Flow[..., Any], run: FlowRun, state: State) -> None:
    with atomic(_MARKS / str(run.id)) as scratch:
        fcntl.flock(os.open(scratch, os.O_CREAT | os.O_WRONLY, 0o666), fcntl.LOCK_EX)  # and never closed
    end_killed_runs()


def _announce(flow: Flow[..., Any], run: FlowRun, state: State) -> None:
    """On the worker's terminal. A run that was started by hand says so itself."""
    if run.deployment_id:
        cause = (state.message or "").split("SpanmillError: ", 1)[-1]
        log.info(
            "%s %s: %s", flow.name, run.name, f"Error: {visible(cause)}" if state.is_failed() else "done"
        )


# Arguments for `@flow`.
WATCHED: dict[str, Any] = {
    "on_running": [_mark_as_alive],
    "on_completion": [_announce],
    "on_failure": [_announce],
}
