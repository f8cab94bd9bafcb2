"""Records that list their mentions: by character in `text`, or by token where there is no text."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import pairwise
from typing import Any

import pyarrow as pa

from spanmill.errors import SpanmillError
from spanmill.formats.options import Source
from spanmill.spans import Span, SpanArray, bounds_of
from spanmill.tables import SCHEMA, Examples
from spanmill.words import Offsets, split_words

Record = dict[str, Any]
SPAN_KEYS = ("spans", "entity_mentions")


def has_spans(keys: Collection[str]) -> bool:
    """Tags beside spans win only where there is no text, as in WikiAnn, whose `spans` are strings."""
    return any(key in keys for key in SPAN_KEYS) and ("text" in keys or "ner_tags" not in keys)


def read_span_records(records: Iterable[tuple[int, Record]], source: Source) -> Examples:
    repairs: Counter[str] = Counter()
    lines, rows = [], []
    for line, record in records:
        try:
            rows.append(_read_record(record, repairs))
        except ValueError as error:
            raise SpanmillError(f"{source.path}:{line}: {error}") from None
        lines.append(line)
    spans = SpanArray.from_spans(
        [row["spans"] for row in rows], bounds_of(len(row["tokens"]) for row in rows)
    )
    words = pa.array([token for row in rows for token in row["tokens"]], pa.string())
    columns = {
        k: pa.array([row[k] for row in rows], SCHEMA.field(k).type) for k in ("doc_id", "text", "offsets")
    }
    return Examples.build(words, spans, repairs, None, **columns, **source.columns(lines))


def _read_record(record: Record, repairs: Counter[str]) -> Record:
    text, tokens, doc_id = record.get("text"), record.get("tokens"), record.get("doc_id")
    if "answer" in record:
        raise ValueError("Prodigy records, which may be rejected, are not read. Export `text` and `spans`.")
    if not (tokens is None or (isinstance(tokens, list) and all(isinstance(t, str) for t in tokens))):
        raise ValueError("`tokens` must be a list of strings.")
    if isinstance(text, str):
        spans = [_trimmed(span, text, repairs) for span in _spans(record, len(text))]
        whole = split_words(text) if tokens is None else _locate(tokens, text)
        offsets = _cut(whole, spans)
        repairs["tokens split at a span"] += len(offsets) - len(whole) if tokens else 0
        tokens = [text[start:end] for start, end in offsets]
        spans = [_in_tokens(span, offsets) for span in spans]
    elif text is None and tokens is not None:
        spans, offsets = _spans(record, len(tokens)), None
    else:
        raise ValueError("a record needs a string in `text`, or `tokens`.")
    repairs["repeated spans"] += len(spans) - len(set(spans))
    doc_id = None if doc_id is None else str(doc_id)
    return {"doc_id": doc_id, "text": text, "offsets": offsets, "tokens": tokens, "spans": sorted(set(spans))}


def _spans(record: Record, length: int) -> list[Span]:
    listed = next((record[key] for key in SPAN_KEYS if key in record), None)
    if not isinstance(listed, list):
        raise ValueError('this record has no list of `spans`. Write "spans": [] if it has no entity.')
    spans = []
    for item in listed:
        match item:
            case {"start": int(start), "end": int(end), "label": str(label)} if label:
                pass
            case {"start": int(start), "end": int(end), "entity_type": str(label)} if label:
                pass
            case _:
                raise ValueError(f"a span needs whole numbers in `start` and `end`, and a `label`: {item}")
        if not 0 <= start < end <= length:
            raise ValueError(
                f"the span {start}-{end} is empty or lies outside 0-{length}. `end` is exclusive."
            )
        spans.append(Span(start, end, label))
    return spans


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
