"""Reads a file, a folder or a Hub data set without being told its format."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import pyarrow.compute as pc

from spanmill.errors import SpanmillError
from spanmill.files import files_under, read_text
from spanmill.formats.arrow import HUB_PREFIX, is_saved_dataset, read_arrow, read_dataset
from spanmill.formats.brackets import read_brackets
from spanmill.formats.columns import read_columns
from spanmill.formats.json_lines import SPLIT_KEY, read_json_lines
from spanmill.formats.options import ReadOptions, Source
from spanmill.formats.tag_lists import LABEL_FILE
from spanmill.ledger import Ledger
from spanmill.tables import SCHEMA, SPLITS, Corpus, Examples, read_table

MAX_TEXT_BYTES = 1 << 30  # Arrow's 32-bit offsets must hold a decoded file

# The first that matches decides: eng.testa is CoNLL-2003's validation file.
_SPLIT_NAMES = {
    "validation": re.compile(r"testa(?![a-z])|valid|dev(el|set|(?![a-z]))|(?<![a-z])val(?![a-z])"),
    "train": re.compile(r"train"),
    "test": re.compile(r"(?<!la)(?<!con)(?<!pro)test|(?<!ri)eval"),
}
_NOT_DATA = re.compile(
    rf"(readme|licen[cs]e|notice)(\..*)?|.*(\.md|\.bak|\.orig|~)|{LABEL_FILE}|corpus\.json", re.IGNORECASE
)


def read_path(name: str | Path, options: ReadOptions) -> Corpus:
    """Read labelled data by split. Data that tells of no split is all `train`."""
    path = Path(name)
    if str(name).startswith(HUB_PREFIX) or is_saved_dataset(path):
        parts = read_dataset(path if path.exists() else str(name), options)
    elif path.is_file():
        parts = _by_record(read_file(Source(path, path.name), options))
    elif path.is_dir():
        return _read_folder(path, options)
    else:
        raise SpanmillError(f"{path}: no such file or folder.")
    groups = _by_split(parts, path).items()
    return {split: Examples.concatenate([parts[part] for part in group]) for split, group in groups}


def _read_folder(path: Path, options: ReadOptions) -> Corpus:
    entries = dict.fromkeys(file.relative_to(path).parts[0] for file in _data_files(path))
    if len(entries) == 1 and (path / (only := next(iter(entries)))).is_file() and not _split_of(only):
        return read_path(path / only, options)
    groups = _by_split(entries, path).items()
    for split, group in groups:
        _refuse_rivals(split, group, path)
    return {split: read_files([path / entry for entry in group], path, options) for split, group in groups}


def read_files(paths: Sequence[Path], root: Path, options: ReadOptions) -> Examples:
    """Read files, and all files in folders, as one split."""
    files = [file for path in paths for file in (_data_files(path) if path.is_dir() else [path])]
    parts = [read_file(Source(file, file.relative_to(root).as_posix()), options) for file in files]
    return Examples.concatenate([replace(part, table=part.table.select(SCHEMA.names)) for part in parts])


def read_file(source: Source, options: ReadOptions) -> Examples:
    if source.path.suffix.lower() == ".parquet":
        return read_arrow(read_table(source.path), source, options)
    if source.path.stat().st_size > MAX_TEXT_BYTES:
        raise SpanmillError(f"{source.path}: larger than the limit of 1 GiB. Split it into several files.")
    text = read_text(source.path)
    if re.match(r'\s*(\{\s*["}]|\[\s*(\{|\]\s*$))', text):
        return read_json_lines(source, text, options)
    if re.match(r"\s*#begin document", text):
        return read_brackets(source, text)
    if re.match(r"\s*<\?xml", text):
        raise SpanmillError(f"{source.path}: XML is not read. Convert it to columns or JSON Lines.")
    return read_columns(source, text, options)


def _data_files(folder: Path) -> list[Path]:
    files = [file for file in files_under(folder) if not _NOT_DATA.fullmatch(file.name)]
    if not files:
        raise SpanmillError(f"{folder}: the folder holds no data files.")
    return files


def _by_record(examples: Examples) -> dict[str, Examples]:
    """Part one file by what its records give as their split. The first part keeps the ledger."""
    if SPLIT_KEY not in examples.table.column_names:
        return {"train": examples}
    column, table = examples.table[SPLIT_KEY], examples.table.drop_columns(SPLIT_KEY)
    return {
        name: Examples(
            table.filter(pc.equal(column, name)), Ledger() if number else examples.ledger, examples.scheme
        )
        for number, name in enumerate(column.unique().to_pylist())
    }


def _refuse_rivals(split: str, names: list[str], folder: Path) -> None:
    """Numbered shards form one split. Other files that claim it may be copies or predictions."""
    if _split_of(names[0]) and len({re.sub(r"\d+", "", name) for name in names}) > 1:
        raise SpanmillError(
            f"{folder}: {' and '.join(names)} all look like {split} data. Keep one, or put them in a "
            f"subfolder named {split} if they belong together."
        )


def _split_of(name: str) -> str | None:
    return next((split for split, pattern in _SPLIT_NAMES.items() if pattern.search(name.lower())), None)


def _by_split(names: Collection[str], place: Path) -> dict[str, list[str]]:
    """Group names by the split that they tell of."""
    unplaced = [name for name in names if not _split_of(name)]
    if len(unplaced) == len(names):
        return {"train": unplaced}
    if unplaced:
        raise SpanmillError(
            f"{place}: cannot tell which split {unplaced[0]} belongs to. "
            "Put train, validation or test in its name, or take it out."
        )
    groups = {split: [name for name in names if _split_of(name) == split] for split in SPLITS}
    return {split: group for split, group in groups.items() if group}
