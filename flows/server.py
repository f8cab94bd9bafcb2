"""A Prefect server of the workspace's own, on loopback. Without one, Prefect loses task records at exit."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import httpx
from filelock import FileLock
from prefect import get_client
from prefect.logging.handlers import APILogHandler
from prefect.settings import PREFECT_API_URL, temporary_settings

from flows.settings import HOME, has_own_server
from spanmill.errors import SpanmillError
from tasks.tether import tethered

PREFECT = [sys.executable, "-m", "prefect", "--no-prompt"]

_START_SECONDS = 180
# A single run needs only the service that records tasks.
_IDLE_SERVICES = ("SCHEDULER", "LATE_RUNS", "FOREMAN", "PAUSE_EXPIRATIONS", "REPOSSESSOR", "TRIGGERS")
_QUIET = {f"PREFECT_SERVER_SERVICES_{service}_ENABLED": "false" for service in _IDLE_SERVICES}
_ALWAYS = {
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
    # In memory, a lease would die with the server, and its deployment's one slot would stay taken.
    "PREFECT_SERVER_CONCURRENCY_LEASE_STORAGE": "prefect.server.concurrency.lease_storage.filesystem",
}

Server = subprocess.Popen[str]


@contextmanager
def recording(port: int | None = None, *, scheduling: bool = False) -> Iterator[Server | None]:
    """In this block Prefect reports to the server in PREFECT_API_URL, or else to ours, which is yielded.

    With a `port`, ours serves its user interface too.
    """
    with ExitStack() as stack:
        server = None
        if has_own_server():
            url, server = stack.enter_context(_own_server(port, scheduling))
            stack.enter_context(temporary_settings({PREFECT_API_URL: url}))
        else:
            _check_users_server()
        stack.callback(APILogHandler().flush)
        yield server


def _check_users_server() -> None:
    try:
        with get_client(sync_client=True) as client:
            client.read_flows(limit=1)
    except (httpx.HTTPError, RuntimeError) as error:
        cause = str(error).partition("\n")[0]
        raise SpanmillError(
            f"the Prefect server cannot be used ({cause}). Check PREFECT_API_URL and your access, "
            "or unset it to use the workspace's own server."
        ) from None


@contextmanager
def _own_server(port: int | None, scheduling: bool) -> Iterator[tuple[str, Server]]:
    settings = _ALWAYS | ({} if scheduling else _QUIET) | {"PREFECT_SERVER_UI_ENABLED": str(bool(port))}
    log, made = HOME / ("ui.log" if port else "server.log"), HOME / "database-made"
    with ExitStack() as stack:
        with FileLock(HOME / "start.lock"):
            # A database whose making was interrupted cannot be finished. It holds no run yet, so start again.
            if not made.exists():
                for file in HOME.glob("prefect.db*"):
                    file.unlink()
            port = _free(port)
            url = settings["PREFECT_SERVER_UI_API_URL"] = f"http://127.0.0.1:{port}/api"
            command = [*PREFECT, "server", "start", "--host", "127.0.0.1", "--port", str(port)]
            server = stack.enter_context(tethered(command, settings, stack.enter_context(log.open("w"))))
            if not _becomes_healthy(url, server):
                raise SpanmillError(
                    f"the Prefect server did not start: see {log}. Deleting its folder loses only history."
                )
            made.touch()
        yield url, server


def _free(port: int | None) -> int:
    try:
        with socket.create_server(("127.0.0.1", port or 0)) as probe:
            return probe.getsockname()[1]
    except OSError as error:
        raise SpanmillError(f"port {port}: {os.strerror(error.errno or 0)}. Choose another --port.") from None


def _becomes_healthy(url: str, server: Server) -> bool:
    deadline = time.monotonic() + _START_SECONDS
    with httpx.Client() as client:
        while server.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                if client.get(f"{url}/health").is_success:
                    return True
            time.sleep(0.2)
    return False
