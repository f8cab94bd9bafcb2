"""The SHA-256 of an archive's own files, and the table with those of its source files.

A file is hashed when it is written. No later run hashes it anew, since that would bless a change.
"""

import io
import json
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.json
import pyarrow.parquet as pq

from spanmill.archive.tables import MANIFEST, SCHEMAS, SOURCE_FILES, SOURCES, shard_names, source_tables
from spanmill.archive.writing import sync
from spanmill.errors import SpanmillError
from spanmill.files import digest

_ROW_GROUP = 100_000


class Digests:
    def __init__(self, folder: Path, staging: Path) -> None:
        self.folder, self.staging = folder, staging
        self.known: dict[str, str] = {}  # by name in the folder

    def trust(self, recorded: dict[str, str]) -> None:
        """Only the shards that a killed run left unrecorded are hashed now."""
        names = [MANIFEST, *(f"{table}/{name}" for name in shard_names(self.folder) for table in SCHEMAS)]
        self.known = {name: sha256 for name, sha256 in recorded.items() if (self.folder / name).is_file()}
        self.add(name for name in names if name not in self.known)

    def add(self, names: Iterable[str]) -> None:
        self.known |= {name: digest(self.folder / name) for name in names}

    def require_intact(self, names: Iterable[str]) -> None:
        """Before rows are copied into a new file."""
        for name in names:
            if digest(self.folder / name) != self.known[name]:
                doomed = name.replace("entities/", "documents/")
                raise SpanmillError(
                    f"{self.folder / name}: this has changed since it was written. "
                    f"Restore it, or delete {doomed} to have it made again."
                )

    def sources(self) -> Iterator[tuple[str, str | None]]:
        tables = source_tables(self.known)
        self.require_intact(tables)
        for name in tables:
            yield from read_sources(self.folder / name)

    def write_sources(self, rows: sqlite3.Cursor) -> None:
        """Under a name that comes from its bytes, so that the recorded table stays until this one is."""
        staged = self.staging / SOURCES
        with pq.ParquetWriter(staged, SOURCE_FILES, compression="zstd", use_dictionary=False) as writer:
            while batch := rows.fetchmany(_ROW_GROUP):
                writer.write_table(_table(batch))
        sync(staged)
        sha256 = digest(staged)
        name = f"{SOURCES}/{sha256[:16]}.parquet"
        (self.folder / SOURCES).mkdir(exist_ok=True)
        staged.replace(self.folder / name)
        old = source_tables(self.known)
        self.known = {key: value for key, value in self.known.items() if key not in old} | {name: sha256}

    def drop_old_sources(self) -> None:
        for path in (self.folder / SOURCES).glob("*.parquet"):
            if f"{SOURCES}/{path.name}" not in self.known:
                path.unlink()


def _table(rows: list[tuple[str, str | None]]) -> pa.Table:
    """By way of JSON. From Python's values Arrow would import pandas, a third of a run with nothing new."""
    lines = "\n".join(json.dumps({"file": file, "sha256": sha256}) for file, sha256 in rows)
    options = pa.json.ParseOptions(explicit_schema=SOURCE_FILES)
    return pa.json.read_json(io.BytesIO(lines.encode()), parse_options=options)


def read_sources(path: Path) -> Iterator[tuple[str, str | None]]:
    try:
        with pq.ParquetFile(path) as file:
            for batch in file.iter_batches():
                yield from zip(*batch.to_pydict().values())
    except (pa.ArrowException, OSError, UnicodeError):
        raise unreadable_sources(path) from None


def unreadable_sources(path: Path) -> SpanmillError:
    return SpanmillError(f"{path}: cannot be read. Restore it, or delete it and tag again.")
