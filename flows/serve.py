"""Serves Prefect's user interface and, unless told otherwise, the deployments of prefect.yaml."""

import argparse
import logging
import signal
import sys
import time
from contextlib import ExitStack

from prefect.settings import PREFECT_API_URL, PREFECT_UI_URL

from flows.server import recording
from flows.settings import HOME, PASSWORD, has_own_server
from flows.worker import deploy, working
from spanmill.errors import SpanmillError
from spanmill.locking import held
from spanmill.workspace import Workspace
from tasks.endings import end_killed_runs

log = logging.getLogger("spanmill.run")


def serve(port: int, *, scheduling: bool) -> None:
    """Until it is interrupted."""
    with ExitStack() as stack:
        if scheduling:
            busy = "this workspace is already being served. Stop that `spanmill serve` first."
            stack.enter_context(held(Workspace().state / "serve.lock", busy))
        server = stack.enter_context(recording(port, scheduling=scheduling))
        parts = {f"the Prefect server stopped: see {HOME / 'ui.log'}.": server} if server else {}
        if scheduling:
            deploy()
            parts["the Prefect worker stopped. Run the same command again."] = stack.enter_context(working())
        else:
            end_killed_runs()
        _show_address()
        while parts:
            time.sleep(1)
            for message, process in parts.items():
                if process.poll() is not None:
                    raise SpanmillError(message)


def _show_address() -> None:
    address = PREFECT_UI_URL.value()
    if has_own_server():
        address = PREFECT_API_URL.value().removesuffix("/api")
        log.info("The password is in %s. Ctrl-C stops.", PASSWORD.resolve())
    sys.stdout.write(f"{address}\n")
    sys.stdout.flush()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("port", type=int)
    parser.add_argument("--ui-only", action="store_true")
    arguments = parser.parse_args()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    try:
        serve(arguments.port, scheduling=not arguments.ui_only)
    except (SpanmillError, OSError) as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        log.info("Stopped.")


if __name__ == "__main__":
    main()
