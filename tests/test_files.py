import datasets
import polars as pl
import pyarrow.parquet as pq
import pytest

import spanmill
from spanmill.files import atomic
from spanmill.formats.parquet import VERSION_KEY, write_table


def test_a_failed_write_leaves_the_old_folder_whole(write, tmp_path):
    old = write("old", "out/file")
    with pytest.raises(RuntimeError), atomic(old.parent) as scratch:
        scratch.mkdir()
        (scratch / "file").write_text("new")
        raise RuntimeError
    assert old.read_text() == "old" and list(tmp_path.iterdir()) == [old.parent]


def test_parquet_opens_in_datasets_polars_and_arrow(root, tmp_path):
    examples, path = spanmill.read(root / "data/sample/campus", "test"), tmp_path / "test.parquet"
    write_table(examples.table, path)
    rows = examples.table.to_pylist()
    assert pq.read_table(path).to_pylist() == rows
    assert pl.read_parquet(path).to_dicts() == rows == examples.to_polars().to_dicts()
    assert list(datasets.Dataset.from_parquet(str(path), cache_dir=str(tmp_path))) == rows
    assert list(examples.to_dataset()) == rows
    assert spanmill.read(path).table.to_pylist() == rows


def test_a_newer_or_cut_table_is_refused(news, write, tmp_path):
    pq.write_table(news["test"].table.replace_schema_metadata({VERSION_KEY: "99"}), tmp_path / "new.parquet")
    with pytest.raises(spanmill.SpanmillError, match="newer spanmill"):
        spanmill.read(tmp_path / "new.parquet")
    with pytest.raises(spanmill.SpanmillError, match="not a whole Parquet file"):
        spanmill.read(write((tmp_path / "new.parquet").read_bytes()[:-20], "cut.parquet"))
