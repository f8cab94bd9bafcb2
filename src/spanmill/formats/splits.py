"""Tells from names which split some data belongs to."""

import re
from collections.abc import Collection
from pathlib import Path

import pyarrow.compute as pc

from spanmill.errors import SpanmillError
from spanmill.formats.options import SPLIT
from spanmill.ledger import Ledger
from spanmill.tables import SPLITS, Examples

# The first that matches decides: eng.testa is CoNLL-2003's validation file.
_SPLIT_NAMES = {
    "validation": re.compile(r"testa(?![a-z])|valid|dev(el|set|(?![a-z]))|(?<![a-z])val(?![a-z])"),
    "train": re.compile(r"train"),
    "test": re.compile(r"(?<!la)(?<!con)(?<!pro)test|(?<!ri)eval"),
}


def split_of(name: str) -> str | None:
    return next((split for split, pattern in _SPLIT_NAMES.items() if pattern.search(name.lower())), None)


def by_split(names: Collection[str], place: Path) -> dict[str, list[str]]:
    """Group names by the split that they tell of."""
    unplaced = [name for name in names if not split_of(name)]
    if len(unplaced) == len(names):
        return {"train": unplaced}
    if unplaced:
        raise SpanmillError(
            f"{place}: cannot tell which split {unplaced[0]} belongs to. "
            "Put train, validation or test in its name, or take it out."
        )
    groups = {split: [name for name in names if split_of(name) == split] for split in SPLITS}
    return {split: group for split, group in groups.items() if group}


def refuse_rivals(split: str, names: list[str], folder: Path) -> None:
    """Numbered shards form one split. Other files that claim it may be copies or predictions."""
    if split_of(names[0]) and len({re.sub(r"\d+", "", name) for name in names}) > 1:
        raise SpanmillError(
            f"{folder}: {' and '.join(names)} all look like {split} data. Keep one, or put them in a "
            f"subfolder named {split} if they belong together."
        )


def by_record(examples: Examples) -> dict[str, Examples]:
    """Part one file by what its records give as their split. The first part keeps the ledger."""
    if SPLIT not in examples.table.column_names:
        return {"train": examples}
    column, table = examples.table[SPLIT], examples.table.drop_columns(SPLIT)
    if column.null_count:
        place = examples.place(pc.index(column.is_null(), True).as_py())
        raise SpanmillError(f"{place}: this record has no `{SPLIT}`, unlike others. Give it one.")
    return {
        name: Examples(
            table.filter(pc.equal(column, name)), Ledger() if number else examples.ledger, examples.scheme
        )
        for number, name in enumerate(column.unique().to_pylist())
    }
