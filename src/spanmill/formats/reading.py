"""Reads a file, a folder, a zip file or a Hub data set without being told its format."""

import gc
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from spanmill.errors import SpanmillError
from spanmill.files import files_under
from spanmill.formats.arrow import HUB_PREFIX, is_saved_dataset, read_dataset
from spanmill.formats.companions import LABEL_FILE, other_half
from spanmill.formats.documents import name_documents
from spanmill.formats.joining import join_files
from spanmill.formats.options import SPLIT, ReadOptions, Source
from spanmill.formats.readers import Read, read_file
from spanmill.formats.records import NOT_ANNOTATED, Record
from spanmill.formats.splits import by_record, by_split, refuse_rivals, split_of
from spanmill.formats.zips import is_unpacked, is_zip, unpacked
from spanmill.tables import Corpus, Examples

_NOT_DATA = re.compile(
    rf"(readme|licen[cs]e|notice|~\$.*)(\..*)?|.*(\.md|\.bak|\.orig|\.conf|~)|{LABEL_FILE}|corpus\.json"
    r"|ledger\.jsonl|thumbs\.db|desktop\.ini",
    re.IGNORECASE,
)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Records hold no cycles, and searching them for some would take a third of the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_collector_paused()
def read_path(name: str | Path, options: ReadOptions) -> Corpus:
    """Read labelled data by split. Data that tells of no split is all `train`."""
    path = Path(name)
    if str(name).startswith(HUB_PREFIX) or is_saved_dataset(path):
        read = read_dataset(path if path.exists() else str(name), options)
        parts = {split: _one_split(join_files([part], path, options)) for split, part in read.items()}
    elif is_zip(path):
        with unpacked(path) as folder:
            return _read_folder(folder, folder.parent, options)
    elif path.is_file():
        parts = by_record(join_files([read_file(Source(path, path.name), options)], path, options))
    elif path.is_dir():
        return _read_folder(path, path, options)
    else:
        raise SpanmillError(f"{path}: no such file or folder.")
    groups = by_split(parts, path).items()
    return {split: name_documents(Examples.concatenate([parts[p] for p in group])) for split, group in groups}


def _read_folder(folder: Path, root: Path, options: ReadOptions) -> Corpus:
    files = _data_files(folder)
    entries = list(dict.fromkeys(file.relative_to(folder).parts[0] for file in files))
    if len(entries) == 1 and not split_of(only := entries[0]):
        if (folder / only).is_dir() and not is_saved_dataset(folder / only):
            return _read_folder(folder / only, root, options)
        return read_path(folder / only, options)
    # Annotators and documents may have any name, such as testuser or evaluation-7.
    has_free_names = is_unpacked(folder) or any(map(other_half, files))
    if has_free_names and not all(map(split_of, entries)) and not any(map(_is_train, entries)):
        groups = {"train": entries}
    else:
        groups = by_split(entries, folder)
        for split, group in groups.items():
            refuse_rivals(split, group, folder)
    return {s: name_documents(read_files([folder / e for e in g], root, options)) for s, g in groups.items()}


def read_files(paths: Sequence[Path], root: Path, options: ReadOptions) -> Examples:
    """Read files, and all files in folders, as one split."""
    return _one_split(join_files(_each_file(paths, root, Path(), options), paths[0], options))


def _one_split(examples: Examples) -> Examples:
    return replace(examples, table=examples.table.drop_columns({SPLIT} & set(examples.table.column_names)))


def _each_file(paths: Sequence[Path], root: Path, prefix: Path, options: ReadOptions) -> Iterator[Read]:
    files = [file for path in paths for file in (_data_files(path) if path.is_dir() else [path])]
    is_brat = any(map(other_half, files))
    for file in files:
        source = Source(file, (prefix / file.relative_to(root)).as_posix())
        if is_zip(file):
            with unpacked(file) as folder:
                yield from _each_file([folder], folder, Path(source.name), options)
        elif is_brat and file.suffix.lower() == ".txt" and not other_half(file):
            yield [Record(source, 1, "", dropped=NOT_ANNOTATED)]
        else:
            yield read_file(source, options)


def _data_files(folder: Path) -> list[Path]:
    """A brat pair counts as its .ann file."""
    files = [file for file in files_under(folder) if not _NOT_DATA.fullmatch(file.name)]
    if not (files := [file for file in files if not (file.suffix.lower() == ".txt" and other_half(file))]):
        raise SpanmillError(f"{folder}: the folder holds no data files.")
    return files


def _is_train(name: str) -> bool:
    return bool(re.search(r"(?<![a-z])train(ing)?(?![a-z])", name.lower()))
