"""A Prefect server of the workspace's own, on loopback. Without one, Prefect loses task records at exit.

`python -m flows.server PORT` serves it with its user interface.
"""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
from prefect.logging.handlers import APILogHandler
from prefect.settings import PREFECT_API_URL, temporary_settings

from spanmill.errors import SpanmillError
from tasks.tether import tethered

_START_SECONDS = 180
# A run needs only the service that records tasks.
_IDLE_SERVICES = ("SCHEDULER", "LATE_RUNS", "FOREMAN", "PAUSE_EXPIRATIONS", "REPOSSESSOR", "TRIGGERS")
_SETTINGS = {
    **{f"PREFECT_SERVER_SERVICES_{service}_ENABLED": "false" for service in _IDLE_SERVICES},
    "PREFECT_SERVER_UI_ENABLED": "false",
}


def _command(port: int) -> list[str]:
    return [sys.executable, "-m", "prefect", "server", "start", "--host", "127.0.0.1", "--port", str(port)]


@contextmanager
def recording() -> Iterator[None]:
    """A flow that runs in this block reports to `prefect_api`."""
    with prefect_api() as url, temporary_settings({PREFECT_API_URL: url}):
        try:
            yield
        finally:
            APILogHandler().flush()


@contextmanager
def prefect_api() -> Iterator[str]:
    """The address of the user's server if PREFECT_API_URL is set, or else of ours, until the block ends."""
    if url := os.environ.get("PREFECT_API_URL"):
        yield url
        return
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    log = Path(os.environ["PREFECT_HOME"], "server.log")
    # A database whose making was interrupted cannot be finished. It holds no run yet, so start again.
    if not (made := log.with_name("database-made")).exists():
        for file in log.parent.glob("prefect.db*"):
            file.unlink()
    with log.open("w") as output, tethered(_command(port), _SETTINGS, output) as server:
        url = f"http://127.0.0.1:{port}/api"
        _wait_until_healthy(url, server, log)
        made.touch()
        yield url


def _wait_until_healthy(url: str, server: "subprocess.Popen[str]", log: Path) -> None:
    deadline = time.monotonic() + _START_SECONDS
    with httpx.Client() as client:
        while server.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                if client.get(f"{url}/health").is_success:
                    return
            time.sleep(0.2)
    raise SpanmillError(
        f"the Prefect server did not start: see {log}. Deleting its folder loses only run history."
    )


if __name__ == "__main__":
    os.environ["PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT"] = "false"
    os.execv(sys.executable, _command(int(sys.argv[1])))
