"""What Prefect has on record of the current run."""

import logging
import time

from prefect import get_client
from prefect.client.schemas.filters import TaskRunFilter
from prefect.runtime import flow_run, task_run

log = logging.getLogger("spanmill.run")

_RECORD_SECONDS = 60


def run_ids() -> dict[str, str]:
    """The environment variables from which a manifest learns its Prefect run. Empty means none."""
    return {"SPANMILL_FLOW_RUN": flow_run.get_id() or "", "SPANMILL_TASK_RUN": task_run.get_id() or ""}


def wait_for_records(count: int) -> None:
    """Until so many task runs are recorded as ended. The server lags, and ours stops with the flow."""
    ended = TaskRunFilter.model_validate(
        {"flow_run_id": {"any_": [flow_run.get_id()]}, "state": {"type": {"any_": ["COMPLETED", "FAILED"]}}}
    )
    deadline = time.monotonic() + _RECORD_SECONDS
    with get_client(sync_client=True) as client:
        while count and not client.read_task_runs(task_run_filter=ended, offset=count - 1, limit=1):
            if time.monotonic() > deadline:
                log.warning("Prefect has not recorded every task run. The results are not affected.")
                return
            time.sleep(0.2)
