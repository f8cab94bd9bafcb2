"""The Parquet files that store spanmill's own tables."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from spanmill.errors import SpanmillError
from spanmill.files import atomic
from spanmill.tables import Corpus, Examples

FORMAT_VERSION = 1
VERSION_KEY = b"spanmill.format_version"


def write_table(table: pa.Table, path: Path) -> None:
    with atomic(path) as scratch:
        stamped = table.replace_schema_metadata({VERSION_KEY: str(FORMAT_VERSION)})
        pq.write_table(stamped, scratch, compression="zstd")


def read_table(path: Path) -> pa.Table:
    try:
        with pq.ParquetFile(path) as file:
            table = file.read()
    except pa.ArrowException as error:
        raise SpanmillError(f"{path}: not a whole Parquet file ({error}). Write or copy it again.") from None
    if int((table.schema.metadata or {}).get(VERSION_KEY, 0)) > FORMAT_VERSION:
        raise SpanmillError(f"{path}: written by a newer spanmill. Upgrade to read it.")
    return table


def write_corpus(corpus: Corpus, folder: Path) -> None:
    for split, examples in corpus.items():
        write_table(examples.table, folder / f"{split}.parquet")


def read_split(folder: Path, split: str) -> Examples:
    return Examples(read_table(folder / f"{split}.parquet"))
