"""Registers the deployments of prefect.yaml, and runs a Prefect worker for them."""

import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
from prefect import get_client
from prefect.client.schemas.actions import WorkPoolCreate
from prefect.client.schemas.filters import FlowRunFilter
from prefect.exceptions import ObjectAlreadyExists
from prefect.settings import PREFECT_API_URL
from prefect.workers.process import ProcessWorker

from flows.server import PREFECT
from flows.settings import has_own_server
from spanmill.errors import SpanmillError
from spanmill.files import digest_json
from tasks.endings import end_killed_runs, end_run
from tasks.tether import tethered

POOL = "spanmill"

_STOP_SECONDS = 30
_STARTED = FlowRunFilter.model_validate({"state": {"type": {"any_": ["PENDING", "RUNNING", "CANCELLING"]}}})


def deploy() -> None:
    """Our own server also forgets what prefect.yaml no longer has."""
    with get_client(sync_client=True) as client:
        # Prefect's own command for this has the server ask GitHub for the kinds of pool.
        template = ProcessWorker.get_default_base_job_template()
        with suppress(ObjectAlreadyExists):
            client.create_work_pool(WorkPoolCreate(name=POOL, type="process", base_job_template=template))
        before = client.read_deployments() if has_own_server() else []
        with tethered([*PREFECT, "deploy", "--all"], _env(), subprocess.PIPE) as process:
            said = "".join(process.stdout or ()).strip()
            if process.wait():
                raise SpanmillError(f"prefect.yaml: Prefect cannot deploy it. It says:\n{said}")
        for deployment in before:
            if client.read_deployment(deployment.id).updated == deployment.updated:
                client.delete_deployment(deployment.id)


@contextmanager
def working() -> Iterator["subprocess.Popen[str]"]:
    """Leaving the block stops the worker, which stops its runs."""
    name = f"spanmill-{digest_json([socket.gethostname(), str(Path.cwd())])[:8]}"
    _end_runs_of(name)
    command = [*PREFECT, "worker", "start", "--pool", POOL, "--name", name]
    try:
        with tethered(command, _env(), sys.stderr, grace=_STOP_SECONDS) as worker:
            yield worker
    finally:
        with suppress(httpx.TransportError):  # or else at the next start
            _end_runs_of(name)


def _end_runs_of(worker: str) -> None:
    """A stopped worker leaves its runs as they were, even those whose flow had not yet begun."""
    end_killed_runs()
    with get_client(sync_client=True) as client:
        for run in client.read_flow_runs(flow_run_filter=_STARTED):
            if run.labels.get("prefect.worker.name") == worker:
                end_run(run.id)


def _env() -> dict[str, str]:
    return {"PREFECT_API_URL": PREFECT_API_URL.value()}
