"""JSON Lines, or one JSON array, of records with tags or with spans."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from spanmill.errors import SpanmillError
from spanmill.formats.lines import Lines
from spanmill.formats.options import ReadOptions, Source
from spanmill.formats.span_records import Record, has_spans, read_span_records
from spanmill.formats.tag_lists import find_keys, read_tag_lists
from spanmill.tables import Examples

SPLIT_KEY = "split"
_BLOCK_BYTES = 1 << 17


def read_json_lines(source: Source, text: str, options: ReadOptions) -> Examples:
    """If the records name their split, the table gets a column for that too."""
    if text.lstrip().startswith("["):  # messages then count records instead of lines
        text = "\n".join(map(json.dumps, _parse(text, source, 1)))
    lines = Lines(source, text)
    rows = np.flatnonzero(~lines.blank)
    if not len(rows):
        raise SpanmillError(f"{source.path}: the file holds no records.")

    def records() -> Iterator[tuple[int, Record]]:
        for row in rows.tolist():
            record = _parse(lines.text[row].as_py(), source, row + 1)
            if not isinstance(record, dict):
                raise lines.error(row, "expected a record in braces.")
            yield row + 1, record

    _, first = next(records())
    if has_spans(first) and options.tag_column is None:
        examples = read_span_records(records(), source)
    else:
        table = _tag_table(lines, _schema(*find_keys(first, source, options), records()), records())
        examples = read_tag_lists(table, source, rows + 1, options)
    if SPLIT_KEY not in first:
        return examples
    named = [record.get(SPLIT_KEY) for _, record in records()]
    if None in named:
        raise lines.error(rows[named.index(None)], f"this record has no `{SPLIT_KEY}`, unlike the first.")
    splits = pa.array(map(str, named), pa.string())
    return replace(examples, table=examples.table.append_column(SPLIT_KEY, splits))


def _tag_table(lines: Lines, schema: pa.Schema, records: Iterator[tuple[int, Record]]) -> pa.Table:
    source = lines.source
    try:
        table = _parse_all(lines.data, schema, pc.max(pc.binary_length(lines.text)).as_py())
    except pa.ArrowInvalid as error:
        raise _first_misfit(records, schema, source) or SpanmillError(f"{source.path}: {error}") from None
    if len(table) != np.count_nonzero(~lines.blank):
        raise SpanmillError(f"{source.path}: expected one record a line.")
    return table


def _parse(text: str, source: Source, line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"{source.path}:{line + error.lineno - 1}"
        raise SpanmillError(f"{place}: not valid JSON ({error.msg}). Expected one record a line.") from None


def _schema(token_key: str, tag_key: str, records: Iterator[tuple[int, Record]]) -> pa.Schema:
    """Stated types keep Arrow from guessing, so a token such as 2021-05-01 stays text."""
    first = next((record for _, record in records if record.get(tag_key)), {})
    tags = first.get(tag_key)
    numbered = isinstance(tags, list) and isinstance(tags[0], int)
    fields = {token_key: pa.list_(pa.string()), tag_key: pa.list_(pa.int32() if numbered else pa.string())}
    return pa.schema(fields | {"doc_id": pa.int64() if isinstance(first.get("doc_id"), int) else pa.string()})


def _parse_all(data: pa.Buffer | bytes, schema: pa.Schema, longest_line: int) -> pa.Table:
    """Blocks are parsed side by side, and each must hold a whole line."""
    return pyarrow.json.read_json(
        pa.BufferReader(data),
        pyarrow.json.ReadOptions(block_size=longest_line + _BLOCK_BYTES),
        pyarrow.json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="ignore"),
    )


def _first_misfit(
    records: Iterator[tuple[int, Record]], schema: pa.Schema, source: Source
) -> SpanmillError | None:
    """Arrow's errors name no line, so look for it."""
    for line, record in records:
        for field in schema:
            data = json.dumps({field.name: record.get(field.name)}).encode()
            try:
                _parse_all(data, pa.schema([field]), len(data))
            except pa.ArrowInvalid:
                return SpanmillError(
                    f"{source.path}:{line}: `{field.name}` must be of the type {field.type}."
                )
    return None
