"""Parquet files and Hugging Face data sets."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from spanmill.errors import SpanmillError
from spanmill.formats.options import ReadOptions, Source
from spanmill.formats.span_records import has_spans, read_span_records
from spanmill.formats.tag_lists import read_tag_lists
from spanmill.tables import SCHEMA, Examples

HUB_PREFIX = "hf:"


def read_arrow(table: pa.Table, source: Source, options: ReadOptions) -> Examples:
    if set(SCHEMA.names) <= set(table.column_names) and options.tag_column is None:
        return Examples(table.select(SCHEMA.names).cast(SCHEMA))
    if has_spans(table.column_names) and options.tag_column is None:
        return read_span_records(enumerate(table.to_pylist(), 1), source)
    return read_tag_lists(table, source, np.arange(1, len(table) + 1), options)


def is_saved_dataset(folder: Path) -> bool:
    """Whether `save_to_disk` wrote this folder."""
    return (folder / "dataset_dict.json").exists() or (folder / "dataset_info.json").exists()


def read_dataset(name: str | Path, options: ReadOptions) -> dict[str, Examples]:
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
        str(split): read_arrow(data.with_format("arrow")[:], Source(Path(name) / split, str(split)), options)
        for split, data in splits.items()
    }
