"""Most of the libraries underneath report usage by default. Users tag private documents, so none may."""

import os

SWITCHES = {
    "DO_NOT_TRACK": "1",
    "DVC_NO_ANALYTICS": "1",
    "ITERATIVE_DO_NOT_TRACK": "1",
    "GX_ANALYTICS_ENABLED": "false",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_UPDATE_CHECK": "1",
    "HF_UPDATE_DOWNLOAD_COUNTS": "0",
    "HF_XET_TELEMETRY_ENABLED": "0",
    "DISABLE_SAFETENSORS_CONVERSION": "1",
}


def switch_off_telemetry() -> None:
    """Set every switch that the user has not set. Must run before those libraries are imported."""
    for name, value in SWITCHES.items():
        os.environ.setdefault(name, value)
