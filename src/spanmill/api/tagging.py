"""Tags files, folders, archives and data sets into a folder of Parquet."""

import logging
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from spanmill.archive.estimate import Estimate
from spanmill.archive.estimate import estimate as project
from spanmill.archive.inputs import Inputs
from spanmill.archive.items import Reading
from spanmill.archive.listing import Input, Listing
from spanmill.archive.run import ArchiveRun
from spanmill.archive.store import open_store
from spanmill.archive.summary import Summary
from spanmill.archive.workers import LocalWorkers, Workers
from spanmill.errors import SpanmillError
from spanmill.files import NO_ROOM
from spanmill.lineage.archives import recording
from spanmill.models.model import Model
from spanmill.models.origin import Origin, find_model
from spanmill.models.overlay import OVERRIDE, with_rules
from spanmill.parsing import parse

log = logging.getLogger(__name__)

SHARD_SIZE = 10_000


def tag(
    documents: Input,
    model: Model | str | Path,
    out: str | Path,
    *,
    rules: str | Path | None = None,
    rules_mode: str = OVERRIDE,
    workers: int | Callable[[], Workers] | None = None,
    exact: bool = False,
    prune: bool = False,
    shard_size: int = SHARD_SIZE,
    relative_to: str | Path | None = None,
    **reading: Any,
) -> Summary:
    """Tag what is new or changed since the last call with this `out`. An interrupted call resumes.

    `rules` override the model's entities, or only `extend` them.
    `reading` takes the fields of `Reading`, such as `text_column`.
    """
    if shard_size < 1:
        raise SpanmillError(f"shard_size must be at least 1, not {shard_size}.")
    if re.match(r"\w\w+:/", str(out)):  # a Path has made one slash of the two
        raise SpanmillError(f"{out}: output goes to a file system, not to a URL. Name a folder.")
    out = Path(out).expanduser()
    inputs = open_inputs(documents, reading, out, Path(relative_to) if relative_to else None)
    origin, exact = _origin(model, rules, rules_mode), exact or getattr(model, "exact", False)
    with (
        _explaining_a_stop(out),
        open_store(out, relative=bool(relative_to)) as store,
        closing(_workers(origin, workers)) as crew,
    ):
        work = ArchiveRun(inputs, origin, store, exact=exact)
        settings = {"exact": exact, "prune": prune, "workers": crew.count, "reading": asdict(inputs.reading)}
        with recording(work, settings, on_gpu=crew.on_gpu):
            return work.run(crew, shard_size=shard_size, prune=prune)


def estimate(
    documents: Input,
    model: Model | str | Path,
    *,
    rules: str | Path | None = None,
    rules_mode: str = OVERRIDE,
    workers: int | None = None,
    exact: bool = False,
    **reading: Any,
) -> Estimate:
    """Tag a sample, and project the hours and disk space that `tag` would take."""
    inputs, origin = open_inputs(documents, reading), _origin(model, rules, rules_mode)
    with closing(_workers(origin, workers)) as crew:
        return project(inputs, origin, crew, exact=exact or getattr(model, "exact", False))


def open_inputs(
    documents: Input, reading: dict[str, Any], out: Path | None = None, base: Path | None = None
) -> Inputs:
    return Inputs(Listing(documents, out, base), parse(Reading, reading, "reading"))


def _origin(model: Model | str | Path, rules: str | Path | None, mode: str) -> Origin:
    return with_rules(model.origin if isinstance(model, Model) else find_model(model), rules, mode)


def _workers(origin: Origin, workers: int | Callable[[], Workers] | None) -> Workers:
    if isinstance(workers, int) and workers < 1:
        raise SpanmillError(f"workers must be at least 1, not {workers}.")
    return workers() if callable(workers) else LocalWorkers(origin, workers)


@contextmanager
def _explaining_a_stop(out: Path) -> Iterator[None]:
    remedy = "What was finished is kept. Make room, and run the same command to resume."
    try:
        yield
    except KeyboardInterrupt:
        log.warning("\nWhat was finished is kept. Run the same command to resume.")
        raise
    except sqlite3.OperationalError as error:
        raise SpanmillError(f"the temporary folder has no room for an index ({error}). {remedy}") from None
    except OSError as error:
        if error.errno not in NO_ROOM:
            raise
        raise SpanmillError(f"{error.filename or out}: the disk is full. {remedy}") from None
