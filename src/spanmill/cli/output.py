"""Prints results. Users' text cannot steer a terminal through any of these but `write_result`."""

import json
import os
import sys
from collections.abc import Iterable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from spanmill.escaping import visible_json
from spanmill.files import atomic


def write_result(pieces: Iterable[bytes], out: Path | None) -> None:
    """Stream to standard output, or to a file that appears only when it is whole."""
    if out is None or (out.exists() and os.path.samestat(out.stat(), os.fstat(1))):
        sys.stdout.buffer.writelines(pieces)
        sys.stdout.buffer.flush()  # here, where click handles a closed pipe, and not at exit
        return
    with atomic(out.resolve()) as scratch, scratch.open("wb") as file:
        file.writelines(pieces)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def print_json(value: Any, *, indent: int | None = 2) -> None:
    encoded = json.dumps(value, ensure_ascii=False, indent=indent, default=fields_of)
    click.echo(visible_json(encoded).encode(errors="backslashreplace"))


def fields_of(record: Any) -> dict[str, Any]:
    """Unlike `asdict`, this copies nothing, which matters for 100,000 rows."""
    return {field.name: getattr(record, field.name) for field in fields(record)}


def print_lines(*lines: str) -> None:
    for line in lines:
        click.echo(_printable(line))


def print_table(rows: Sequence[Sequence[object]], text_columns: int = 1) -> None:
    """Align the first columns left and the rest, which hold numbers, right."""
    cells = [[_cell(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    for row in cells:
        padded = (c.ljust(w) if i < text_columns else c.rjust(w) for i, (c, w) in enumerate(zip(row, widths)))
        click.echo("  ".join(padded).rstrip())


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2f}"
    return f"{value:,}" if isinstance(value, int) else _printable(str(value))


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
