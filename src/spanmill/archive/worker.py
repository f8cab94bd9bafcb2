"""Tags one shard. A local worker and a Dask worker run this same function."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from spanmill.archive.extraction import Extractors
from spanmill.archive.items import Reading
from spanmill.archive.shards import Shard
from spanmill.archive.writing import Row, ShardWriter, Staged, document_row
from spanmill.models.origin import Origin
from spanmill.models.overlay import TextTagger, open_text_tagger

_loaded: dict[tuple[str, str, int], TextTagger] = {}
_one_at_a_time = threading.Lock()  # not every family's model can be shared between threads
_extractors = cache(Extractors)


@dataclass(frozen=True, kw_only=True)
class Job:
    origin: Origin
    backend: str
    reading: Reading
    staging: Path
    threads: int = 1
    extractors: int = 1  # processes


def load_model(job: Job) -> TextTagger:
    """Once for each process."""
    key = (job.origin.digest, job.backend, job.threads)
    if key not in _loaded:
        _loaded.clear()
        _loaded[key] = open_text_tagger(job.origin, job.backend, job.threads)
    return _loaded[key]


def tag_shard(job: Job, shard: Shard) -> Staged:
    rows: list[Row] = []

    def texts() -> Iterator[str]:
        items = [document.item for document in shard]
        for document, extracted in zip(shard, _extractors(job.extractors).each(items, job.reading)):
            rows.append(document_row(document, extracted, job.origin.short_digest, job.backend))
            yield extracted.text

    with _one_at_a_time, ShardWriter(job.staging) as writer:
        for number, words, entities in load_model(job)(texts()):
            rows[number]["words"] += words
            rows[number]["entities"] += len(entities)
            writer.add_entities(rows[number], entities)
        writer.add_documents(rows)
    return writer.staged
