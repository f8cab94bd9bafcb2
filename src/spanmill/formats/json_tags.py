"""JSON records with tokens and tags, parsed by Arrow in one go."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from spanmill.errors import SpanmillError
from spanmill.formats.lines import Lines
from spanmill.formats.options import ReadOptions, Source
from spanmill.formats.tag_lists import ID_KEYS, find_keys, read_tag_lists
from spanmill.tables import Examples

Records = Iterator[tuple[int, dict[str, Any]]]
_BLOCK_BYTES = 1 << 17
_ONE_A_LINE = re.compile(r"\s*\{.*\}\s*(\n|$)")


def read_json_tags(
    source: Source, text: str, records: Callable[[], Records], options: ReadOptions
) -> Examples:
    schema = _schema(*find_keys(next(records())[1], source, options), records())
    if _ONE_A_LINE.match(text):
        lines = Lines(source, text)
        numbers = np.flatnonzero(~lines.blank) + 1
        table = _parse_all(lines.data, schema, pc.max(pc.binary_length(lines.text)).as_py())
        if table is not None and len(table) == len(numbers):
            return read_tag_lists(table, source, numbers, options)
    # Arrow takes only tidy lines, and its errors name none.
    tidy = [(line, _line(record, schema)) for line, record in records()]
    data = [line for _, line in tidy]
    if (table := _parse_all(b"\n".join(data), schema, max(map(len, data)))) is None:
        raise _first_misfit(records(), schema, source)
    return read_tag_lists(table, source, np.array([number for number, _ in tidy]), options)


def _schema(token_key: str, tag_key: str, records: Records) -> pa.Schema:
    """Stated types keep Arrow from guessing, so a token such as 2021-05-01 stays text."""
    first = next((record for _, record in records if record.get(tag_key)), {})
    tags = first.get(tag_key)
    numbered = isinstance(tags, list) and isinstance(tags[0], int)
    fields = {token_key: pa.list_(pa.string()), tag_key: pa.list_(pa.int32() if numbered else pa.string())}
    ids = {key: pa.int64() if isinstance(first.get(key), int) else pa.string() for key in ID_KEYS}
    return pa.schema(fields | ids)


def _line(record: dict[str, Any], schema: pa.Schema) -> bytes:
    return json.dumps({name: record.get(name) for name in schema.names}).encode()


def _parse_all(data: pa.Buffer | bytes, schema: pa.Schema, longest_line: int) -> pa.Table | None:
    """Blocks are parsed side by side, and each must hold a whole line."""
    try:
        return pyarrow.json.read_json(
            pa.BufferReader(data),
            pyarrow.json.ReadOptions(block_size=longest_line + _BLOCK_BYTES),
            pyarrow.json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="ignore"),
        )
    except pa.ArrowInvalid:
        return None


def _first_misfit(records: Records, schema: pa.Schema, source: Source) -> SpanmillError:
    for line, record in records:
        for field in schema:
            data = _line(record, pa.schema([field]))
            if _parse_all(data, pa.schema([field]), len(data)) is None:
                return source.error(line, f"`{field.name}` must be of the type {field.type}.")
    return SpanmillError(f"{source.path}: the records differ in their types.")
