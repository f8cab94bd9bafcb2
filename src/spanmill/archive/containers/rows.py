"""The rows of any table as documents, one for each cell of the text column."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from spanmill.archive.containers.entries import check_size, refusal_for
from spanmill.archive.extractors.characters import without_surrogates
from spanmill.archive.items import MEMBER, Item, Reading, Refusal, Refused

Row = Mapping[str, Any] | Refusal  # a refusal stands for a row that could not be parsed
EQUIVALENTS = ("content", "contents", "body", "document", "article", "message", "sentence", "full_text")
LOOKAHEAD = 100  # rows in which the columns must appear, since JSON may leave out empty ones


def row_items(source: str, rows: Iterable[Row], reading: Reading) -> Iterator[Item]:
    """The documents of a table: at least one. Bad input never raises."""
    try:
        rows = iter(rows)
        first, names = _look_ahead(rows, reading)
        if not first:
            raise Refused("no_text", "The table has no rows.")
        if not names and isinstance(first[0], Refusal):
            raise Refused(first[0].status, first[0].reason)
        text_column, id_column = choose_columns(names, reading)
        for number, row in enumerate(chain(first, rows), 1):
            if isinstance(row, Refusal):
                yield Item(f"{source}{MEMBER}{number}", "row", refusal=row)
                continue
            name = row.get(id_column) if id_column else None
            name = number if name is None or name == "" else without_surrogates(str(name))
            yield _item(f"{source}{MEMBER}{name}", row.get(text_column), text_column, reading)
    except Exception as error:  # parsers raise nearly every type on damaged input
        yield Item(source, refusal=refusal_for(error))


def _look_ahead(rows: Iterator[Row], reading: Reading) -> tuple[list[Row], list[str]]:
    first: list[Row] = []
    names: list[str] = []
    for row in rows:
        first.append(row)
        if not isinstance(row, Refusal):
            names = list(dict.fromkeys([*names, *row]))
        has_id = not reading.id_column or _named(reading.id_column, names)
        if (has_id and find_text_column(names, reading)) or len(first) == LOOKAHEAD:
            break
    return first, names


def _item(source: str, cell: object, column: str, reading: Reading) -> Item:
    try:
        if isinstance(cell, list | dict):
            remedy = "Set --text-column, or save the table as one record a row."
            raise Refused("failed", f"{column!r} holds a list or an object, not text. {remedy}")
        # NaN is how pandas writes a missing value.
        text = "" if cell is None or cell != cell else cell
        data = text if isinstance(text, bytes) else without_surrogates(str(text)).encode()
        if not data.strip():
            raise Refused("no_text", f"The row has nothing in {column!r}.")
        check_size(len(data), reading)
    except Refused as refused:
        return Item(source, "row", refusal=refused.refusal)
    return Item(source, "row", data)


def find_text_column(names: Collection[str], reading: Reading) -> str | None:
    if reading.text_column:
        return _named(reading.text_column, names)
    equivalents = [name for name in names if name.strip().lower() in EQUIVALENTS]
    return _named("text", names) or (equivalents[0] if len(equivalents) == 1 else None)


def choose_columns(names: Collection[str], reading: Reading) -> tuple[str, str | None]:
    """The text column and the id column, as the table spells them."""
    text_column = find_text_column(names, reading)
    if text_column is None:
        raise missing_column(reading.text_column or "text", names, "--text-column")
    id_column = _named(reading.id_column, names) if reading.id_column else None
    if reading.id_column and id_column is None:
        raise missing_column(reading.id_column, names, "--id-column")
    return text_column, id_column


def missing_column(wanted: str, names: Collection[str], option: str) -> Refused:
    listed = ", ".join(repr(name[:60]) for name in list(names)[:50]) + (", ..." if len(names) > 50 else "")
    return Refused("skipped", f"No column {wanted!r} among {listed or 'none'}. Name one with {option}.")


def _named(wanted: str, names: Collection[str]) -> str | None:
    if wanted in names:
        return wanted
    return next((name for name in names if name.strip().lower() == wanted.strip().lower()), None)
