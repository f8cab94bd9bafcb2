"""Prefect reads its settings once, when it is imported, so these come first."""

import logging
import os
import secrets
from pathlib import Path
from urllib.request import getproxies

from filelock import FileLock

from spanmill.telemetry import switch_off_telemetry

HOME = Path(".spanmill", "prefect")
PASSWORD = HOME / "password"


def configure() -> None:
    switch_off_telemetry()
    # Stages report on standard error themselves. Prefect's records still reach its server.
    os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
    log = logging.getLogger("spanmill")
    log.handlers, log.propagate = [logging.StreamHandler()], False
    log.setLevel(logging.INFO)
    if has_own_server():
        HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
        os.environ["PREFECT_HOME"] = str(HOME.resolve())
        os.environ["PREFECT_API_AUTH_STRING"] = os.environ["PREFECT_SERVER_API_AUTH_STRING"] = _password()
        # A proxy could not reach our server, and should not see its records.
        exempt = getproxies().get("no")
        os.environ["no_proxy"] = f"{exempt},127.0.0.1" if exempt else "127.0.0.1"


def has_own_server() -> bool:
    return not os.environ.get("PREFECT_API_URL")


def _password() -> str:
    """Whoever can call the server can have its worker run commands: other accounts, or any web page."""
    with FileLock(HOME / "password.lock"):
        PASSWORD.touch(mode=0o600)
        if not PASSWORD.read_text().strip():
            PASSWORD.write_text(f"spanmill:{secrets.token_hex(16)}")
        return PASSWORD.read_text().strip()
