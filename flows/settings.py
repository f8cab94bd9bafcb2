"""Prefect reads its settings once, when it is imported, so these come first."""

import os
from pathlib import Path
from urllib.request import getproxies

from spanmill.telemetry import switch_off_telemetry


def configure() -> None:
    switch_off_telemetry()
    # Stages report on standard error themselves. Prefect's records still reach its server.
    os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
    if not os.environ.get("PREFECT_API_URL"):
        home = Path(".spanmill", "prefect").resolve()
        home.mkdir(parents=True, exist_ok=True)
        os.environ["PREFECT_HOME"] = str(home)
        # A proxy could not reach our server, and should not see its records.
        exempt = getproxies().get("no")
        os.environ["no_proxy"] = f"{exempt},127.0.0.1" if exempt else "127.0.0.1"
