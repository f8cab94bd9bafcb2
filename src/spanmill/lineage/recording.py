"""Opens and closes the manifest of a stage or a command."""

import os
import socket
import sys
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from uuid import uuid4

from spanmill.catalog import TaggerSpec
from spanmill.lineage.environment import code_version, library_versions
from spanmill.lineage.folders import Folder
from spanmill.lineage.graph import Lineage
from spanmill.lineage.records import RunRecord
from spanmill.machine import device
from spanmill.models.backends import NATIVE


def begin(job: str) -> RunRecord:
    """Before the work, since the code on disk may change meanwhile."""
    return RunRecord(
        id=str(uuid4()),
        job=job,
        started=_now(),
        host=socket.gethostname(),
        code=code_version(),
        libraries=library_versions(),
        device=device(),
        prefect_flow_run=os.environ.get("SPANMILL_FLOW_RUN") or None,
        prefect_task_run=os.environ.get("SPANMILL_TASK_RUN") or None,
    )


def with_tagger(run: RunRecord, spec: TaggerSpec) -> RunRecord:
    """After a tagger has run, perhaps as a program of its own."""
    elsewhere = spec.settings.uses_gpu() and "torch" not in sys.modules
    libraries = run.libraries | {
        f"{spec.family}: {key}": value for key, value in spec.settings.versions().items()
    }
    return replace(run, libraries=libraries, device=device(child_uses_gpu=elsewhere), backend=NATIVE)


def end(run: RunRecord, made: Sequence[Lineage], settings: dict[str, Any]) -> RunRecord:
    outputs = {one.subject.id: one.subject for one in made}
    inputs = {key: one.artifacts[key] for one in made for key in one.subject.parents if key not in outputs}
    places = {key: place for one in made for key, place in one.places.items()}
    return replace(
        run,
        ended=_now(),
        finished=True,
        settings=settings,
        inputs=list(inputs.values()),
        # An archive's own record lists its files. Here they would be repeated for every run.
        outputs=[replace(one, files={}) if one.kind == "archive" else one for one in outputs.values()],
        places={key: str(places[key]) for key, one in inputs.items() if key in places and not one.path},
    )


def record_command(run: RunRecord, made: Lineage, out: Path, settings: dict[str, Any]) -> None:
    Folder(out).save(made.with_run(end(run, [made], settings)))


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")
