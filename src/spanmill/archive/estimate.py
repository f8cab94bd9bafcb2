"""Projects a run's hours and disk space from a sample of its input."""

import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow.parquet as pq

from spanmill.archive.inputs import Inputs
from spanmill.archive.items import Item
from spanmill.archive.ledger import Ledger
from spanmill.archive.sampling import sample
from spanmill.archive.shards import Document
from spanmill.archive.tables import SCHEMAS
from spanmill.archive.worker import Job
from spanmill.archive.workers import Workers, backend_for
from spanmill.errors import SpanmillError
from spanmill.models.origin import Origin

_CHARACTERS = 300_000


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """For all of the input, as if none had been tagged and no two documents were the same."""

    files: int  # counted, as is the next; the rest is projected
    input_bytes: int
    documents: int
    words: int
    entities: int
    hours: float
    output_bytes: int
    sampled_documents: int
    workers: int
    backend: str


def estimate(inputs: Inputs, origin: Origin, workers: Workers, *, exact: bool) -> Estimate:
    ledger = Ledger(inputs.listing.files())
    if endless := next((file.name for file in ledger.files() if not file.location), None):
        raise SpanmillError(f"{endless}: only files can be sampled. Save the data set as Parquet first.")
    sampled = sample(inputs, ledger.files, _CHARACTERS)
    texts = [part.text for part in sampled if part.text]
    backend = backend_for(origin, lambda: texts, exact=exact)
    shard = [Document.of(Item(f"{n}", "text", text.encode()), f"{n}") for n, text in enumerate(texts)]
    workers.expect(workers.count)
    with TemporaryDirectory() as scratch:
        job = Job(origin=origin, backend=backend, reading=inputs.reading, staging=Path(scratch))
        empty = workers.run(job, [])  # loads the model
        workers.run(job, shard[:1])
        started = time.perf_counter()
        staged = workers.run(job, shard)
        seconds = time.perf_counter() - started
        size = sum(staged.path(t).stat().st_size - empty.path(t).stat().st_size for t in SCHEMAS)
        counts = pq.read_table(staged.path("documents"), columns=["words", "entities"]).to_pydict()
    scale = sum(part.characters * part.stands_for for part in sampled) / max(1, sum(map(len, texts)))
    extraction = sum(part.seconds * part.stands_for for part in sampled)
    return Estimate(
        files=sum(1 for _ in ledger.files()),
        input_bytes=sum(file.size for file in ledger.files()),
        documents=round(sum(part.stands_for for part in sampled)),
        words=round(scale * sum(counts["words"])),
        entities=round(scale * sum(counts["entities"])),
        hours=(scale * seconds + extraction) / workers.count / 3600,
        output_bytes=round(scale * size),
        sampled_documents=len(sampled),
        workers=workers.count,
        backend=backend,
    )
