"""Reads the current rows of an archive, and keeps output away from its files."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from spanmill.archive.tables import SCHEMAS, Table, shard_names
from spanmill.errors import SpanmillError
from spanmill.escaping import visible

# By way of text, so that a stored 0.9 does not widen to 0.8999999761581421.
SCORE = pl.col("score").cast(pl.String).cast(pl.Float64)


@dataclass(frozen=True)
class Shards:
    folder: Path
    names: list[str]

    def scan(self, table: Table, names: Sequence[str] | None = None) -> pl.LazyFrame:
        """The stored rows, superseded ones too, with the name of their file in the column `shard`."""
        paths = [self.folder.absolute() / table / name for name in names or self.names]
        rows = pl.scan_parquet(paths, glob=False, hive_partitioning=False, include_file_paths="shard")
        return rows.with_columns(pl.col("shard").str.extract(r"([^/\\]+)$"))

    def superseded(self) -> pl.DataFrame:
        """The `source` and `shard` of documents that an interrupted run wrote again in a later shard."""
        documents = self.scan("documents")
        # Hashes first: millions of sources need not be in memory to learn that none is there twice.
        source_hash = pl.col("source").hash()
        hashes = documents.select(source_hash).collect(engine="streaming").to_series().sort()
        repeated = hashes.filter(hashes == hashes.shift())
        if repeated.is_empty():
            return pl.DataFrame(schema={"source": pl.String, "shard": pl.String})
        copies = documents.filter(source_hash.is_in(repeated.implode())).select("source", "shard").collect()
        return copies.filter(pl.col("shard") != pl.col("shard").max().over("source"))


def without(rows: pl.LazyFrame, superseded: pl.DataFrame) -> pl.LazyFrame:
    return rows.join(superseded.lazy(), on=["source", "shard"], how="anti", maintain_order="left")


@contextmanager
def open_shards(folder: Path) -> Iterator[Shards]:
    """Yield the whole shards. If reading fails inside the block, the error names the file at fault."""
    try:
        shards = Shards(folder, shard_names(folder))
    except SpanmillError as error:
        raise SpanmillError(visible(str(error))) from None
    try:
        yield shards
    except (pl.exceptions.PolarsError, OSError):
        _name_unreadable_file(shards)
        raise


def _name_unreadable_file(shards: Shards) -> None:
    for name in shards.names:
        for table, schema in SCHEMAS.items():
            try:
                rows = shards.scan(table, [name]).select(schema.names)
                rows.filter(pl.col("doc_id").is_not_null()).collect()
            except (pl.exceptions.PolarsError, OSError) as error:
                cause = str(error).partition("\n")[0]
                message = (
                    f"{shards.folder / table / name}: cannot be read ({cause}). If `spanmill tag` is "
                    "running, try again; otherwise restore the file, or tag into a new folder."
                )
                raise SpanmillError(visible(message)) from None


def check_target(target: Path, folder: Path) -> None:
    """Refuse to write anything but a plain file, or to change what an archive holds."""
    place = target.resolve()
    if place.exists() and not place.is_file():
        raise SpanmillError(visible(f"{target}: this is a folder or a device. Name a file to write."))
    in_table = any(place.is_relative_to((folder / table).resolve()) for table in SCHEMAS)
    if in_table or (place.exists() and place.is_relative_to(folder.resolve())):
        raise SpanmillError(visible(f"{target}: this would change the archive. Write outside {folder}."))
