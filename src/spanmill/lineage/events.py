"""Sends the recorded runs as OpenLineage events, to the one file or endpoint that the user names.

The client's transports are used without `OpenLineageClient`, which takes further facts and filters from
whatever configuration it finds.
"""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from openlineage.client import event_v2 as event
from openlineage.client.facet_v2 import dataset_version_dataset, processing_engine_run, tags_run
from openlineage.client.transport import Transport
from openlineage.client.transport.file import FileConfig, FileTransport
from openlineage.client.transport.http import HttpConfig, HttpTransport

from spanmill.errors import SpanmillError
from spanmill.lineage.finding import merged
from spanmill.lineage.folders import Moves
from spanmill.lineage.graph import Lineage
from spanmill.lineage.records import Artifact, RunRecord

NAMESPACE = "spanmill"
KEY = "OPENLINEAGE_API_KEY"


def emit(top: Path, to: str, moves: Moves = ()) -> int:
    """Returns the number of events. A run keeps its id, so a second call adds no run to a server."""
    lineage = merged(top, moves)
    events = [one for run in lineage.runs_in_order() for one in _events(run, lineage)]
    if not events:
        raise SpanmillError(f"{top}: no manifest of a run is at hand. Copy the hidden folder .runs along.")
    transport = _transport(to)
    try:
        for one in events:
            transport.emit(one)
    except (OSError, ValueError, RuntimeError) as error:
        raise _not_taken(to, error) from None
    finally:
        transport.close()
    return len(events)


def _not_taken(to: str, error: Exception) -> SpanmillError:
    """The error's own words repeat the address, which may hold a secret."""
    response = getattr(error, "response", None)
    cause = type(error.__cause__ or error).__name__ if response is None else f"status {response.status_code}"
    if "://" in to:
        url = urlsplit(to)
        to = f"{url.scheme}://{url.netloc.rpartition('@')[2]}"
    return SpanmillError(f"{to}: it did not take the events ({cause}). Check --to, and any {KEY}.")


def _transport(to: str) -> Transport:
    if "://" not in to:
        path = Path(to).expanduser().absolute()
        with path.open("a+b") as file:
            file.seek(0)
            if (first := file.readline()) and b'"eventTime"' not in first:
                raise SpanmillError(f"{to}: this holds something other than events. Choose a new file.")
        return FileTransport(FileConfig(str(path), append=True))
    auth = {"type": "api_key", "apiKey": key} if (key := os.environ.get(KEY)) else {}
    try:
        if (url := urlsplit(to)).scheme in ("http", "https"):
            endpoint = "" if url.path.strip("/") else "api/v1/lineage"
            return HttpTransport(HttpConfig.from_dict({"url": to, "endpoint": endpoint, "auth": auth}))
    except ValueError:
        pass
    raise SpanmillError("--to takes a file, or an address such as http://localhost:5000.")


def _events(run: RunRecord, lineage: Lineage) -> Iterator[event.RunEvent]:
    tags = {
        "code": str(run.code),
        "device": run.device,
        "backend": run.backend,
        "prefect_flow_run": run.prefect_flow_run,
        "prefect_task_run": run.prefect_task_run,
    }
    facets = {
        "processing_engine": processing_engine_run.ProcessingEngineRunFacet(run.code.version, NAMESPACE),
        "tags": tags_run.TagsRunFacet(
            [tags_run.TagsRunFacetFields(k, v, NAMESPACE) for k, v in tags.items() if v]
        ),
    }
    ending = event.RunState.COMPLETE if run.finished else event.RunState.ABORT
    for state, time in ((event.RunState.START, run.started), (ending, run.ended)):
        if time:
            yield event.RunEvent(
                eventType=state,
                eventTime=time,
                run=event.Run(run.id, facets),
                job=event.Job(NAMESPACE, run.job.replace(" ", ".")),
                inputs=[event.InputDataset(**_dataset(one, lineage)) for one in run.inputs],
                outputs=[event.OutputDataset(**_dataset(one, lineage)) for one in run.outputs],
            )


def _dataset(artifact: Artifact, lineage: Lineage) -> dict[str, Any]:
    facets = {"version": dataset_version_dataset.DatasetVersionDatasetFacet(artifact.digest)}
    if not (folder := lineage.places.get(artifact.id)):
        return {"namespace": NAMESPACE, "name": f"{artifact.kind}/{artifact.name}", "facets": facets}
    path = folder.joinpath(*artifact.files) if len(artifact.files) == 1 else folder
    return {"namespace": "file", "name": str(path), "facets": facets}
