"""Tags what is new or changed in an archive. DVC keeps this stage's output between runs."""

import logging
from contextlib import closing

from spanmill.archive.inputs import Inputs
from spanmill.archive.items import Reading
from spanmill.archive.run import ArchiveRun
from spanmill.archive.store import open_store
from spanmill.archive.workers import LocalWorkers
from spanmill.errors import SpanmillError
from spanmill.models.origin import find_model
from spanmill.workspace import Workspace

log = logging.getLogger(__name__)

_SHARD_SIZE = 10_000


def run(workspace: Workspace, name: str) -> None:
    archive, out = workspace.params.archives[name], workspace.tagged(name)
    if not (folder := workspace.root / archive.model).is_dir():
        raise SpanmillError(
            f"archives.{name}.model: {archive.model} is not a folder. "
            "Name the model of a listed cell, as models/CORPUS/TAGGER, or another model's folder."
        )
    origin = find_model(folder)
    reading = Reading(text_column=archive.text_column, id_column=archive.id_column)
    inputs = Inputs([workspace.root / archive.path], reading, out, workspace.root)
    with open_store(out) as store, closing(LocalWorkers(origin, archive.workers)) as workers:
        this = ArchiveRun(inputs, origin, store, exact=archive.exact)
        summary = this.run(workers, shard_size=_SHARD_SIZE, prune=archive.prune)
    counts = ("found", "tagged", "no_text", "skipped", "failed", "unchanged", "removed", "entities")
    log.info("%s", ", ".join(f"{key} {getattr(summary, key):,}" for key in counts))
