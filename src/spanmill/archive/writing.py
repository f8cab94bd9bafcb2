"""Writes the two files of a shard, where they wait to be committed."""

import os
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from types import TracebackType
from typing import Any, Self
from uuid import uuid4

import pyarrow as pa
import pyarrow.parquet as pq

from spanmill.archive.items import Extracted
from spanmill.archive.shards import Document
from spanmill.archive.tables import DOCUMENTS, ENTITIES, SCHEMAS
from spanmill.models.texts import Entity

_REPEATING = ["doc_id", "source", "file", "label", "tier", "kind", "status", "extractor", "model", "backend"]
_ROW_GROUP = 100_000

Row = dict[str, Any]


@dataclass(frozen=True)
class Staged:
    stem: Path

    def path(self, table: str) -> Path:
        return self.stem.with_suffix(f".{table}")


class ShardWriter:
    """Entities are written as they come, since one document can have millions."""

    def __init__(self, staging: Path) -> None:
        self.staged = Staged(staging / uuid4().hex)
        options = {
            "compression": "zstd",
            "use_dictionary": _REPEATING,
            "write_statistics": ["doc_id", "source"],
            "write_page_checksum": True,
        }
        self.writers = {
            table: pq.ParquetWriter(self.staged.path(table), schema, **options)
            for table, schema in SCHEMAS.items()
        }
        self.entities: list[tuple[Any, ...]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        if not error:
            self._flush()
        for table, writer in self.writers.items():
            writer.close()
            sync(self.staged.path(table))

    def add_entities(self, document: Row, entities: Iterable[Entity]) -> None:
        doc_id, source, pages, model = (document[key] for key in ("doc_id", "source", "page_starts", "model"))
        for e in entities:
            key = blake2b(f"{model} {e.start} {e.end} {e.label}".encode(), digest_size=8).hexdigest()
            page = bisect_right(pages, e.start) if pages else None
            score = None if e.score is None else round(e.score, 4)
            self.entities.append(
                (f"{doc_id}-{key}", doc_id, source, page, e.start, e.end, e.text, e.label, score, e.tier)
            )
            if len(self.entities) >= _ROW_GROUP:
                self._flush()

    def add_documents(self, rows: list[Row]) -> None:
        self.writers["documents"].write_table(pa.Table.from_pylist(rows, DOCUMENTS))

    def _flush(self) -> None:
        if self.entities:
            self.writers["entities"].write_table(pa.table(list(zip(*self.entities)), schema=ENTITIES))
            self.entities.clear()


def document_row(document: Document, extracted: Extracted, model: str, backend: str) -> Row:
    refusal = extracted.refusal
    return {
        "doc_id": document.doc_id,
        "source": document.item.source,
        "file": document.file,
        "sha256": document.sha256,
        "kind": document.item.kind or None,
        "status": refusal.status if refusal else "tagged",
        "reason": refusal.reason if refusal else extracted.note,
        "retry": bool(refusal and refusal.retry),
        "text": None if refusal else extracted.text,
        "page_starts": extracted.page_starts,
        "words": 0,
        "entities": 0,
        "extractor": extracted.extractor,
        "model": model,
        "backend": backend,
    }


def sync(path: Path) -> None:
    """Put a file, or a folder's list of names, on the disk itself."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
