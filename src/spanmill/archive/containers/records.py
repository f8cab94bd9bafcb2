"""JSON Lines, and JSON arrays of records."""

import io
import json
import re
from collections.abc import Iterator

from spanmill.archive.containers.entries import CHUNK, Entry
from spanmill.archive.containers.kinds import named_kind
from spanmill.archive.containers.lines import check_row, open_text, read_lines
from spanmill.archive.containers.rows import Row, row_items
from spanmill.archive.extractors.characters import decode_escaped
from spanmill.archive.items import Item, Reading, Refusal, Refused
from spanmill.files import decode_text

DATASET_FILES = ("dataset_info.json", "dataset_dict.json", "state.json")
DATASET_KEYS = re.compile(r'\s*\{\s*"(_data_files|splits|builder_name|citation)"')
SPANS_LINES = re.compile(r"\s*(\[|\{\s*\n)")
RECORD_A_LINE = re.compile(r"\s*\{.*\}\s*\n\{")
BETWEEN = re.compile(r"[\s,]*")
DECODER = json.JSONDecoder(strict=False)  # allows a raw tab in a string


def read_json(entry: Entry) -> Iterator[Item]:
    head, reading = decode_text(entry.head)[0], entry.limits.reading
    if entry.name.endswith(DATASET_FILES) and DATASET_KEYS.match(head):
        raise Refused("skipped", "This describes a saved data set, whose rows are in its .arrow files.")
    by_line = not SPANS_LINES.match(head) if named_kind(entry.name) == "jsonl" else RECORD_A_LINE.match(head)
    read_rows = _lines if by_line else _values
    return row_items(entry.source, read_rows(open_text(entry), reading), reading)


def _lines(text: io.TextIOWrapper, reading: Reading) -> Iterator[Row]:
    for number, line in enumerate(read_lines(text, reading), 1):
        # Files that were joined end to end have a byte-order mark at each seam.
        if line := line.strip("\ufeff\x1a \t\r\n,"):
            try:
                yield _row(DECODER.decode(line), reading)
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", error)
                yield Refusal("failed", f"Line {number} is not valid JSON ({cause}). Correct or remove it.")


def _values(text: io.TextIOWrapper, reading: Reading) -> Iterator[Row]:
    """The elements of an array, or values that simply follow one another."""
    buffer, at, in_array, ended = "", 0, False, False
    while True:
        at = BETWEEN.match(buffer, at).end()  # type: ignore[union-attr]
        if buffer.startswith("]" if in_array else "[", at):
            at, in_array = at + 1, not in_array
            continue
        if ended and at == len(buffer) and not in_array:
            return
        try:
            value, end = DECODER.raw_decode(buffer, at)
        except json.JSONDecodeError as error:
            # A value that is merely incomplete fails in its last string, or near the end of the buffer.
            if ended or (error.pos < len(buffer) - CHUNK and not error.msg.startswith("Unterminated")):
                raise ValueError(f"not valid JSON: {error.msg}") from None
            check_row(len(buffer) - at, reading)
            more = text.read(max(CHUNK, len(buffer) - at))
            buffer, at, ended = buffer[at:] + decode_escaped(more), 0, not more
        else:
            at = end
            yield _row(value, reading)


def _row(value: object, reading: Reading) -> Row:
    if isinstance(value, dict):
        return value
    if isinstance(value, str):
        return {reading.text_column or "text": value}
    if value is None:
        return Refusal("no_text", "The row is null.")
    return Refusal("failed", 'The row is not a JSON object. Write it as {"text": "..."}.')
