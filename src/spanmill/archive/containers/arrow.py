"""Parquet and Arrow files, and Hugging Face data sets."""

from collections.abc import Iterable, Iterator
from typing import Any

from spanmill.archive.containers.entries import MEGABYTE, Entry
from spanmill.archive.containers.rows import Row, choose_columns, row_items
from spanmill.archive.items import MEMBER, Item, Reading, Refusal

BATCH = 256


def read_parquet(entry: Entry) -> Iterator[Item]:
    import pyarrow.parquet as pq

    with entry.seekable() as stream:
        # By default a whole row group is read ahead, and one group can be the whole file.
        file = pq.ParquetFile(stream, buffer_size=MEGABYTE, pre_buffer=False)
        columns = _columns(file.schema_arrow.names, entry.limits.reading)
        batches = file.iter_batches(BATCH, columns=columns, use_threads=False)
        yield from row_items(entry.source, _rows(entry, batches, columns), entry.limits.reading)


def read_arrow(entry: Entry) -> Iterator[Item]:
    import pyarrow as pa

    stream = entry.forward()
    if entry.head.startswith(b"ARROW1"):
        stream.read(8)  # the file format is this mark, then the stream format, then an index
    batches = pa.ipc.open_stream(stream)
    columns = _columns(batches.schema.names, entry.limits.reading)
    yield from row_items(entry.source, _rows(entry, batches, columns), entry.limits.reading)


def _columns(names: list[str], reading: Reading) -> list[str]:
    return list(dict.fromkeys(filter(None, choose_columns(names, reading))))


def _rows(entry: Entry, batches: Iterable[Any], columns: list[str]) -> Iterator[Row]:
    for batch in batches:
        batch = batch.select(columns)
        batch.validate(full=True)  # Arrow trusts a file's offsets, and a bad one would crash the process
        entry.limits.spend(batch.nbytes)
        for start in range(0, len(batch), BATCH):
            yield from batch.slice(start, BATCH).to_pylist()


def dataset_items(name: str, reading: Reading) -> Iterator[Item]:
    """Stream every split of `hf:OWNER/NAME[:CONFIGURATION]`. A row's source is `name!/SPLIT!/N`."""
    import datasets

    repository, _, configuration = name.removeprefix("hf:").partition(":")
    try:
        splits = datasets.load_dataset(repository, configuration or None, streaming=True)
    except Exception as error:  # each layer below has its own types
        reason = f"Cannot load this data set ({error}). Check its name and the connection."
        yield Item(name, refusal=Refusal("failed", reason, retry=True))
        return
    for split, rows in splits.items():
        yield from row_items(f"{name}{MEMBER}{split}", _dataset_rows(rows, reading), reading)


def _dataset_rows(rows: Any, reading: Reading) -> Iterator[Row]:
    # The other columns may be images or sound, which would be decoded.
    yield from rows.select_columns(_columns(rows.column_names, reading)) if rows.column_names else rows
