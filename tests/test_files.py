import datasets
import polars as pl
import pyarrow.parquet as pq
import pytest

import spanmill
from spanmill.files import atomic, files_under, read_text
from spanmill.formats.parquet import VERSION_KEY, write_table
from spanmill.parsing import read_yaml


def test_a_failed_write_leaves_the_old_folder_whole(write, tmp_path):
    old = write("old", "out/file")
    with pytest.raises(RuntimeError), atomic(old.parent) as scratch:
        scratch.mkdir()
        (scratch / "file").write_text("new")
        raise RuntimeError
    assert old.read_text() == "old" and list(tmp_path.iterdir()) == [old.parent]


def test_a_link_to_a_folder_is_replaced_and_the_folder_stays(write, tmp_path):
    old = write("old", "elsewhere/file")
    (link := tmp_path / "out").symlink_to(old.parent)
    with atomic(link) as scratch:
        scratch.mkdir()
    assert old.read_text() == "old" and not list(link.iterdir()) and not list(tmp_path.glob(".*"))


def test_a_linked_split_is_read_and_a_loop_is_not(write, tmp_path):
    data = write("a B-X\n", "data/train/a.txt").parent.parent
    write("", "data/.git/hidden")
    (data / "test").symlink_to(write("b B-X\n", "elsewhere/b.txt").parent)
    (data / "test/back").symlink_to(data)
    (data / "train/up").symlink_to(tmp_path)
    assert files_under(data) == [data / "test/b.txt", data / "train/a.txt"]
    assert list(spanmill.read_corpus(data)) == ["train", "test"]


@pytest.mark.parametrize("stray", [b"\x92", b"\xe9", b"\x81"])
@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
def test_a_stray_byte_in_utf8_is_named_and_garbles_nothing(write, stray, end):
    path = write(end.join([b"Tam", "Zoë".encode(), b"a" + stray + b"s"]))
    with pytest.raises(spanmill.SpanmillError, match=f":3: the byte 0x{stray.hex()} .* line 2 has 'ë'"):
        read_text(path)


def test_an_impossible_date_in_yaml_is_named(write):
    with pytest.raises(spanmill.SpanmillError, match=r"data\.txt: .*month.* in quotes"):
        read_yaml(write("title: 2020-13-45"))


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
