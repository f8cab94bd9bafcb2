"""Reads a file, a folder or a Hub data set without being told its format."""

import re
from collections.abc import Sequence
from pathlib import Path

from spanmill.errors import SpanmillError
from spanmill.files import files_under, read_text
from spanmill.formats.arrow import HUB_PREFIX, is_saved_dataset, read_arrow, read_dataset
from spanmill.formats.brackets import read_brackets
from spanmill.formats.columns import read_columns
from spanmill.formats.json_lines import read_json_lines
from spanmill.formats.options import ReadOptions, Source
from spanmill.formats.tag_lists import LABEL_FILE
from spanmill.tables import SPLITS, Corpus, Examples, read_table

MAX_TEXT_BYTES = 1 << 30  # Arrow's 32-bit offsets must hold a decoded file

# The first that matches decides: eng.testa is CoNLL-2003's validation file.
_SPLIT_NAMES = {
    "validation": re.compile(r"testa(?![a-z])|valid|dev(el|set|(?![a-z]))|(?<![a-z])val(?![a-z])"),
    "train": re.compile(r"train"),
    "test": re.compile(r"(?<!la)(?<!con)(?<!pro)test|(?<!ri)eval"),
}
_NOT_DATA = re.compile(rf"(readme|licen[cs]e|notice)(\..*)?|.*\.md|{LABEL_FILE}|corpus\.json", re.IGNORECASE)


def read_path(name: str | Path, options: ReadOptions) -> Corpus:
    """Read labelled data by split. Data whose names tell of no split is all `train`."""
    path = Path(name)
    if str(name).startswith(HUB_PREFIX) or is_saved_dataset(path):
        splits = read_dataset(path if path.exists() else str(name), options)
        groups = _by_split({Path(split): split for split in splits}, path)
        return {
            split: Examples.concatenate([splits[str(p)] for p in parts]) for split, parts in groups.items()
        }
    if path.is_file():
        return {"train": read_file(Source(path, path.name), options)}
    if not path.is_dir():
        raise SpanmillError(f"{path}: no such file or folder.")
    entries = {file: file.relative_to(path).parts[0] for file in _data_files(path)}
    return {split: read_files(files, path, options) for split, files in _by_split(entries, path).items()}


def read_files(paths: Sequence[Path], root: Path, options: ReadOptions) -> Examples:
    """Read files, and all files in folders, as one split."""
    files = [file for path in paths for file in (_data_files(path) if path.is_dir() else [path])]
    return Examples.concatenate(
        [read_file(Source(f, f.relative_to(root).as_posix()), options) for f in files]
    )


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


def _by_split(names: dict[Path, str], folder: Path) -> dict[str, list[Path]]:
    """Group paths by the split that their names tell of."""
    split_of = {
        path: next((split for split, pattern in _SPLIT_NAMES.items() if pattern.search(name.lower())), None)
        for path, name in names.items()
    }
    unplaced = [path for path, split in split_of.items() if split is None]
    if len(unplaced) == len(names):
        return {"train": unplaced}
    if unplaced:
        raise SpanmillError(
            f"{folder}: cannot tell which split {names[unplaced[0]]} belongs to. "
            "Put train, validation or test in its name, or move it out of the folder."
        )
    return {s: [path for path in names if split_of[path] == s] for s in SPLITS if s in split_of.values()}
