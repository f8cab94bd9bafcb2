"""Prodigy's JSON Lines. A manual recipe labels a whole text; a binary one asks about one span."""

from collections.abc import Iterator, Sequence

from spanmill.formats.options import ReadOptions, Source
from spanmill.formats.records import NOT_ANNOTATED, Record, name_of
from spanmill.formats.span_records import Json, read_span_record

BINARY = "a binary answer says nothing of the other words"
_MANUAL_VIEWS = ("ner_manual", "spans_manual", "blocks", "review", "relations")
_SUGGESTED = {"answer", "score", "rank", "priority", "pattern"}
_DROPPED = {"accept": "", "reject": "answered with reject", "ignore": "answered with ignore"}


def is_prodigy(record: Json) -> bool:
    return "_input_hash" in record or str(record.get("answer")) in _DROPPED


def read_prodigy(given: Json, source: Source, line: int, options: ReadOptions) -> Record:
    items = spans if isinstance(spans := given.get("spans"), list) else []
    record = read_span_record(given | {"spans": items}, source, line, options)
    details = [item if isinstance(item, dict) else {} for item in items]
    if view := given.get("_view_id"):
        is_binary = view not in _MANUAL_VIEWS
    else:
        is_binary = record.tokens is None and any(_SUGGESTED & item.keys() for item in details)
    mentions = [
        mention._replace(refusal=_DROPPED.get(str(item.get("answer")), ""))
        for mention, item in zip(record.mentions, details)
    ]
    unanswered = "" if options.predictions else NOT_ANNOTATED
    return record._replace(
        mentions=mentions,
        tokens=record.tokens and [token for token in record.tokens if token.strip()],
        starts=None,
        annotator=name_of(given.get("_annotator_id") or given.get("_session_id")),
        dropped=record.dropped or _DROPPED.get(str(given.get("answer")), unanswered),
        partial=BINARY if is_binary else "",
    )


def merge_binary(records: Sequence[Record]) -> Iterator[Record]:
    """A binary recipe repeats a text for each question. One annotator's accepted spans go together."""
    merged: dict[object, Record] = {}
    for number, record in enumerate(records):
        key = (record.text, record.annotator) if record.partial == BINARY and not record.dropped else number
        if first := merged.get(key):
            own = [mention._replace(line=record.line) for mention in record.mentions]
            record = first._replace(mentions=[*first.mentions, *own])
        merged[key] = record
    return iter(merged.values())
