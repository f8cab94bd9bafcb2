"""Records that list their mentions: by character in `text`, or by token where there is no text."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import pairwise
from typing import Any

import pyarrow as pa

from spanmill.errors import SpanmillError
from spanmill.formats.options import Source
from spanmill.formats.tag_lists import TAG_KEYS
from spanmill.ledger import Entry, Ledger
from spanmill.schemes import OUTSIDE
from spanmill.spans import Span, SpanArray, bounds_of
from spanmill.tables import SCHEMA, Examples
from spanmill.words import Offsets, split_words

Record = dict[str, Any]
_OUR_COLUMNS = frozenset(SCHEMA.names)
SPAN_KEYS = ("spans", "entity_mentions")


def has_spans(keys: Collection[str]) -> bool:
    """Whether to read `spans`. Beside tags and without a text they are an extra, as in WikiAnn."""
    return any(key in keys for key in SPAN_KEYS) and ("text" in keys or not set(keys) & set(TAG_KEYS))


def read_span_records(records: Iterable[tuple[int, Record]], source: Source) -> Examples:
    entries: list[Entry] = []
    lines, rows = [], []
    for line, record in records:
        repairs: Counter[str] = Counter()
        try:
            rows.append(_read_record(record, repairs))
        except ValueError as error:
            raise SpanmillError(f"{source.path}:{line}: {error}") from None
        lines.append(line)
        for reason in repairs.elements():
            entries.append(
                Entry("rejected" if reason == "repeated spans" else "repaired", reason, source.name, line)
            )
    spans = SpanArray.from_spans(
        [row["spans"] for row in rows], bounds_of(len(row["tokens"]) for row in rows)
    )
    words = pa.array([token for row in rows for token in row["tokens"]], pa.string())
    columns = {
        k: pa.array([row[k] for row in rows], SCHEMA.field(k).type) for k in ("doc_id", "text", "offsets")
    }
    return Examples.build(words, spans, Ledger.of(len(spans), entries), **columns, **source.columns(lines))


def _read_record(record: Record, repairs: Counter[str]) -> Record:
    text, tokens, doc_id = record.get("text"), record.get("tokens"), record.get("doc_id")
    if record.keys() >= _OUR_COLUMNS:  # a row of our own table, whose spans count tokens
        text = None
    if "answer" in record:
        raise ValueError("Prodigy records, which may be rejected, are not read. Export `text` and `spans`.")
    if not (tokens is None or (isinstance(tokens, list) and all(isinstance(t, str) for t in tokens))):
        raise ValueError("`tokens` must be a list of strings.")
    if isinstance(text, str):
        spans = [_trimmed(span, text, repairs) for span in _spans(record, text)]
        whole = split_words(text) if tokens is None else _locate(tokens, text)
        offsets = _cut(whole, spans)
        # Often a sign of offsets in another unit, or of an inclusive end.
        cuts = {start for start, _ in offsets} - {start for start, _ in whole}
        repairs["words split at a span"] += sum(text[cut - 1 : cut + 1].isalnum() for cut in cuts)
        tokens = [text[start:end] for start, end in offsets]
        spans = [_in_tokens(span, offsets) for span in spans]
    elif text is None and tokens is not None:
        spans, offsets = _spans(record, tokens), None
    else:
        raise ValueError("a record needs a string in `text`, or `tokens`.")
    repairs["repeated spans"] += len(spans) - len(set(spans))
    doc_id = None if doc_id is None else str(doc_id)
    return {"doc_id": doc_id, "text": text, "offsets": offsets, "tokens": tokens, "spans": sorted(set(spans))}


def _spans(record: Record, units: str | list[str]) -> list[Span]:
    """The record's spans, which count characters of a text or else tokens."""
    listed = next((record[key] for key in SPAN_KEYS if key in record), None)
    if not isinstance(listed, list):
        raise ValueError('this record has no list of `spans`. Write "spans": [] if it has no entity.')
    return [_span(item if isinstance(item, dict) else {}, units) for item in listed]


def _span(item: Record, units: str | list[str]) -> Span:
    edges, label = [item.get("start"), item.get("end")], item.get("label", item.get("entity_type"))
    whole = [int(edge) for edge in edges if isinstance(edge, int | float) and edge % 1 == 0]
    if len(whole) < 2 or not isinstance(label, str) or label in ("", OUTSIDE):
        raise ValueError("a span needs whole numbers in `start` and `end`, and a `label` other than O.")
    start, end = whole
    if not 0 <= start < end <= len(units):
        raise ValueError(
            f"the span {start}-{end} is empty or lies outside 0-{len(units)}. `end` is exclusive."
        )
    if (
        isinstance(units, str)
        and isinstance(stated := item.get("text"), str)
        and stated.strip() != units[start:end].strip()
    ):
        raise ValueError(
            f"the span {start}-{end} covers {units[start:end]!r}, but its `text` is {stated!r}. "
            "Offsets must count code points, with `end` exclusive."
        )
    return Span(start, end, label)


def _trimmed(span: Span, text: str, repairs: Counter[str]) -> Span:
    mention = text[span.start : span.end]
    if mention.isspace():
        raise ValueError(f"the span {span.start}-{span.end} holds only white space.")
    start = span.end - len(mention.lstrip())
    repairs["spaces trimmed from a span"] += mention != mention.strip()
    return Span(start, start + len(mention.strip()), span.label)


def _locate(tokens: list[str], text: str) -> Offsets:
    offsets, position = [], 0
    for token in tokens:
        start = text.find(token, position)
        if start < 0:
            raise ValueError(f"the token {token!r} is not in `text` after character {position}.")
        position = start + len(token)
        offsets.append((start, position))
    return offsets


def _cut(words: Offsets, spans: list[Span]) -> Offsets:
    """Split the words that a span starts or ends inside."""
    edges = sorted({edge for span in spans for edge in (span.start, span.end)})
    pieces: Offsets = []
    for start, end in words:
        pieces += pairwise([start, *edges[bisect_left(edges, start + 1) : bisect_left(edges, end)], end])
    return pieces


def _in_tokens(span: Span, offsets: Offsets) -> Span:
    first, last = (bisect_left(offsets, (edge,)) for edge in (span.start, span.end))
    if first == last:
        raise ValueError(f"the span {span.start}-{span.end} covers no token.")
    return Span(first, last, span.label)
