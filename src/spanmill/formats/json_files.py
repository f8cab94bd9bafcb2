"""JSON Lines, a JSON array or one object. Each record's keys tell which tool wrote it."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from spanmill.errors import SpanmillError
from spanmill.files import read_text
from spanmill.formats.doccano import doubt_unchanged
from spanmill.formats.json_tags import read_json_tags
from spanmill.formats.label_studio import as_task, find_text_key, read_task
from spanmill.formats.options import CHOOSE_COLUMN, SPLIT, ReadOptions, Source
from spanmill.formats.prodigy import BINARY, is_prodigy, merge_binary, read_prodigy
from spanmill.formats.records import Record, name_of, records_of
from spanmill.formats.sides import with_side_key
from spanmill.formats.span_records import Json, has_tags, read_span_record
from spanmill.tables import Examples

_SPACE = r"(?:[\s\ufeff\x1a]|(?://|```)[^\r\n]*+)*+"  # with comments, and the fence of a pasted reply
OPENING = re.compile(_SPACE + r'(\{\s*["}]|\[\s*(\{|\[\s*"|\]\s*$))')
_GAP = re.compile(f"{_SPACE}(?:,{_SPACE})?")
_DECODER = json.JSONDecoder(strict=False)
_SAMPLE_RECORDS = 1000


def read_json(source: Source, text: str, options: ReadOptions) -> Examples | list[Record]:
    _, first = next(parse_records(source, text), (0, None))
    if first is None:
        raise SpanmillError(f"{source.path}: the file holds no records.")
    sample = islice(parse_records(source, text), None if as_task(first) else _SAMPLE_RECORDS)
    options = with_side_key((record for _, record in sample), source, options)
    if not has_tags(first, options):
        return read_records(parse_records(source, text), source, options)
    examples = read_json_tags(source, text, lambda: parse_records(source, text), options)
    if SPLIT not in first:
        return examples
    splits = [name_of(record.get(SPLIT)) for _, record in parse_records(source, text)]
    return examples.with_columns({SPLIT: pa.array(splits, pa.string())})


def read_records(numbered: Iterable[tuple[int, Json]], source: Source, options: ReadOptions) -> list[Record]:
    rest = iter(numbered)
    sample = list(islice(rest, _SAMPLE_RECORDS))
    text_key = find_text_key(filter(None, (as_task(given) for _, given in sample)))
    records: list[Record] = []
    for line, given in chain(sample, rest):
        if is_prodigy(given):
            records.append(read_prodigy(given, source, line, options))
        elif task := as_task(given):
            records += read_task(task, text_key, source, line, options)
        else:
            named = given | {"text": given[text_key]} if text_key in given else given
            records.append(doubt_unchanged(read_span_record(named, source, line, options), given))
    if options.tag_column and not any(record.mentions for record in records):
        remedy = "Put the predicted spans there" if options.predictions else f"Correct {CHOOSE_COLUMN}"
        raise SpanmillError(f"{source.path}: no spans are under {options.tag_column!r}. {remedy}.")
    return list(merge_binary(records)) if any(record.partial == BINARY for record in records) else records


def record_texts(path: Path) -> list[str]:
    """The `text` of every record or task, labelled or not. Empty unless this is a JSON file of such."""
    if not (path.suffix.lower() in (".json", ".jsonl") and path.is_file()):
        return []
    records = (given for _, given in parse_records(Source(path, path.name), read_text(path)))
    holders = (task.get("data", {}) if (task := as_task(given)) else given for given in records)
    texts: list[Any] = [holder.get("text") for holder in holders]
    return texts if all(isinstance(text, str) for text in texts) else []


def parse_records(source: Source, text: str) -> Iterator[tuple[int, Json]]:
    """One record at a time with its line, or with its number if the file is an array."""
    array = re.match(_SPACE + r'\[(?!\s*")', text)
    position, line = (array.end(), 0) if array else (0, 1)
    counted = 0  # the line ends before this position are in `line`
    while (position := _skip(text, position)) < len(text) or array:
        if array and text.startswith("]", position):
            if _skip(text, position + 1) < len(text):
                raise source.error(line, "more follows the end of the array. Save each export by itself.")
            return
        line += 1 if array else text.count("\n", counted, position)
        counted = position
        try:
            value, position = _DECODER.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise source.error(
                error.lineno if array else line,
                f"not valid JSON ({error.msg}). Correct it, or export the file again.",
            ) from None
        except (ValueError, RecursionError):
            raise source.error(line, "this record is too deep, or holds too long a number.") from None
        match value:
            case dict():
                yield line, value
            case [str(words), dict(labels)]:  # spaCy's training lists
                yield line, labels | {"text": words}
            case _:
                raise source.error(line, "expected a record in braces.")


def _skip(text: str, position: int) -> int:
    return gap.end() if (gap := _GAP.match(text, position)) else position


def json_lines(examples: Examples, split: str | None = None) -> Iterator[str]:
    """One record a row, with spans by character. Without a source text, spaces join the tokens."""
    for record in records_of(examples):
        fields = {
            "text": record.text,
            "spans": [{"start": m.start, "end": m.end, "label": m.label} for m in record.mentions],
            "tokens": record.tokens,
            "doc_id": record.doc_id,
            "annotator": record.annotator,
            "split": split,
            "running_text": record.starts is None or None,
            "partial": bool(record.partial) or None,
        }
        yield json.dumps({k: v for k, v in fields.items() if v is not None}, ensure_ascii=False) + "\n"
