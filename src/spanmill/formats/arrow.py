"""Parquet files and Hugging Face data sets."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spanmill.errors import SpanmillError
from spanmill.formats.json_files import read_records
from spanmill.formats.options import RUNNING_TEXT, ReadOptions, Source
from spanmill.formats.parquet import read_table
from spanmill.formats.records import Record, records_of
from spanmill.formats.sides import with_side_key
from spanmill.formats.span_records import has_tags
from spanmill.formats.tag_lists import read_tag_lists
from spanmill.ledger import Ledger
from spanmill.tables import SCHEMA, Examples

HUB_PREFIX = "hf:"


def read_parquet(source: Source, options: ReadOptions) -> Examples | list[Record]:
    return _read_arrow(read_table(source.path), source, options)


def _read_arrow(table: pa.Table, source: Source, options: ReadOptions) -> Examples | list[Record]:
    try:
        return _read_columns(table, source, options)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError) as error:
        raise SpanmillError(
            f"{source.path}: a column is of the wrong type ({error}). Store tokens and ids as strings, "
            "and tags as strings or integers."
        ) from None


def _read_columns(table: pa.Table, source: Source, options: ReadOptions) -> Examples | list[Record]:
    first = table.slice(0, 1).to_pylist()
    options = with_side_key(first, source, options)
    if set(SCHEMA.names) <= set(table.column_names) and options.tag_column is None:
        if RUNNING_TEXT in table.column_names:
            return list(records_of(Examples(table)))
        ours = table.select(SCHEMA.names).cast(SCHEMA)
        return Examples(ours, Ledger(pc.sum(pc.list_value_length(ours["spans"]), min_count=0).as_py()))
    if not len(table):
        raise SpanmillError(f"{source.path}: it holds no records.")
    if has_tags(first[0], options):
        return read_tag_lists(table, source, np.arange(1, len(table) + 1), options)
    rows = (row for batch in table.to_batches(4096) for row in batch.to_pylist())
    return read_records(enumerate(rows, 1), source, options)


def is_saved_dataset(folder: Path) -> bool:
    """Whether `save_to_disk` wrote this folder."""
    return (folder / "dataset_dict.json").exists() or (folder / "dataset_info.json").exists()


def read_dataset(name: str | Path, options: ReadOptions) -> dict[str, Examples | list[Record]]:
    """Read the splits of `hf:OWNER/NAME[:CONFIGURATION]`, or of a folder that `save_to_disk` wrote."""
    import datasets

    try:
        if isinstance(name, Path):
            loaded = datasets.load_from_disk(str(name))
        else:
            repository, _, configuration = name.removeprefix(HUB_PREFIX).partition(":")
            loaded = datasets.load_dataset(repository, configuration or None)
    except (OSError, ValueError, RuntimeError) as error:
        raise SpanmillError(f"{name}: cannot load this data set: {error}") from None
    splits = loaded if isinstance(loaded, dict) else {"train": loaded}
    return {
        str(split): _read_arrow(data.with_format("arrow")[:], Source(Path(name) / split, str(split)), options)
        for split, data in splits.items()
    }
