"""The output folder. Only one process changes it, and only by renaming or deleting whole files.

A shard exists once its documents file does. Its name starts with a serial number, and of two rows for one
source the later counts, so a run may stop at any point and leave nothing in doubt.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from spanmill.archive.digests import Digests
from spanmill.archive.shards import short_hash
from spanmill.archive.tables import FORMAT_VERSION, MANIFEST, SCHEMAS, Table, read_manifest, shard_names
from spanmill.archive.writing import Row, ShardWriter, Staged, sync
from spanmill.errors import SpanmillError
from spanmill.files import remove, write_json
from spanmill.locking import held
from spanmill.models.texts import Entity

_LOCK, _STAGING = ".lock", ".staging"


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder, self.staging = folder, folder / _STAGING
        self.found, self.digests = shard_names(folder), Digests(folder, self.staging)
        self.serial = max((int(self._serial_of(name)) for name in self.found), default=0)
        remove(self.staging)
        for name in (*SCHEMAS, _STAGING):
            (folder / name).mkdir(exist_ok=True)
        whole = set(self.found)
        for path in (folder / "entities").glob("*.parquet"):
            if path.name not in whole:
                self._serial_of(path.name)
                path.unlink()

    def read(self, name: str, columns: list[str] | None = None) -> pa.Table:
        """A shard's documents."""
        with self._opened("entities", name), self._opened("documents", name) as file:
            return file.read(columns, use_threads=False)

    def commit(self, staged: Staged, serial: str | None = None) -> str:
        with pq.ParquetFile(staged.path("documents")) as file:
            keys = file.read(["doc_id", "model"], use_threads=False).to_pydict()
        if serial is None:
            self.serial += 1
            serial = f"{self.serial:08d}"
        name = f"{serial}-{short_hash(keys, digits=16)}.parquet"
        for table in SCHEMAS:
            staged.path(table).rename(self.folder / table / name)
            sync(self.folder / table)
        self.digests.add(f"{table}/{name}" for table in SCHEMAS)
        return name

    def delete(self, name: str) -> None:
        for table in reversed(SCHEMAS):
            (self.folder / table / name).unlink()
            self.digests.known.pop(f"{table}/{name}", None)
            sync(self.folder / table)

    def never_empty(self) -> None:
        """So that a glob over either table always matches."""
        if not any((self.folder / "documents").glob("*.parquet")):
            with ShardWriter(self.staging) as writer:
                writer.add_documents([])
            self.commit(writer.staged)

    def keep_only(self, name: str, sources: Sequence[str]) -> None:
        """Write a shard's rows of these sources again. They keep its serial number, which tells their run."""
        self.digests.require_intact(f"{table}/{name}" for table in SCHEMAS)
        kept = pc.field("source").isin(sources)
        with ShardWriter(self.staging) as writer:
            for table in SCHEMAS:
                with pq.ParquetFile(self.folder / table / name) as file:
                    for group in range(file.num_row_groups):
                        writer.writers[table].write_table(file.read_row_group(group).filter(kept))
        self.commit(writer.staged, self._serial_of(name))

    def copy(self, name: str, copies: Sequence[tuple[str, Row]], writer: ShardWriter) -> None:
        """Give new documents the text and entities of those in a shard that have the same bytes.

        Each copy is the id of its original, and the columns in which it differs.
        """
        self.digests.require_intact(f"{table}/{name}" for table in SCHEMAS)
        wanted = pc.field("doc_id").isin([original for original, _ in copies])
        originals = {row["doc_id"]: row for row in self.read(name).filter(wanted).to_pylist()}
        entities = defaultdict(list)
        with self._opened("entities", name) as file:
            for e in file.read().filter(wanted).to_pylist():
                entity = Entity(e["start"], e["end"], e["text"], e["label"], e["score"], e["tier"])
                entities[e["doc_id"]].append(entity)
        rows = [originals[original] | changes for original, changes in copies]
        for (original, _), row in zip(copies, rows):
            writer.add_entities(row, entities[original])
        writer.add_documents(rows)

    @contextmanager
    def _opened(self, table: Table, name: str) -> Iterator[pq.ParquetFile]:
        try:
            with pq.ParquetFile(self.folder / table / name, page_checksum_verification=True) as file:
                if file.schema_arrow.names != SCHEMAS[table].names:
                    raise pa.ArrowInvalid("it has other columns")
                yield file
        except (pa.ArrowException, OSError, UnicodeError) as error:
            raise SpanmillError(
                f"{self.folder / table / name}: cannot be read ({error}). Restore it, or delete "
                f"documents/{name} to have its documents tagged again."
            ) from None

    def _serial_of(self, name: str) -> str:
        if not (serial := name.partition("-")[0]).isdecimal():
            raise SpanmillError(f"{self.folder}: {name} is not one of its shards. Move that file elsewhere.")
        return serial


@contextmanager
def open_store(folder: Path, *, relative: bool) -> Iterator[Store]:
    """`relative` is whether sources are named from some folder. Under both names, each would count twice."""
    if (folder / MANIFEST).exists():
        read_manifest(folder)  # a user's own file may have that name
    elif folder.is_file() or any(folder.glob("[!.]*")):
        raise SpanmillError(
            f"{folder}: this holds something other than tagged documents. Choose a new --out."
        )
    with held(folder / _LOCK, f"{folder}: another run is writing here. Wait for it to end."):
        try:
            if not (folder / MANIFEST).exists() or not shard_names(folder):
                write_json(folder / MANIFEST, {"format_version": FORMAT_VERSION, "relative": relative})
            if read_manifest(folder).get("relative") != relative:
                how, remedy = ("without", "Leave it out") if relative else ("with", "Give it again")
                raise SpanmillError(f"{folder}: it was tagged {how} --relative-to. {remedy}.")
            yield Store(folder.resolve())
        finally:
            remove(folder / _STAGING)
