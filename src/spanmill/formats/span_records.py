"""Records that list their mentions, as spanmill, doccano and spaCy's training lists do."""

from collections.abc import Collection
from typing import Any

from spanmill.formats.options import PARTIAL, RUNNING_TEXT, SPLIT, ReadOptions, Source
from spanmill.formats.records import (
    ONE_SENTENCE,
    RELATIONS,
    Mention,
    Record,
    joined_starts,
    mention,
    name_of,
)
from spanmill.formats.tag_lists import TAG_KEYS, TOKEN_KEYS

Json = dict[str, Any]
NO_KEY = "no key for spans"
_OUR_KEYS = ("spans", "entity_mentions")
SPAN_KEYS = (*_OUR_KEYS, "entities", "label", "labels", "annotations", "ents")
_LABEL_KEYS = ("label", "type", "entity_type", "entity_group", "entity", "tag")


def has_tags(record: Json, options: ReadOptions) -> bool:
    """Whether to read a list of tags. Beside it and without a text, `spans` are an extra, as in WikiAnn."""
    key = options.tag_column or _first(TAG_KEYS, record)
    if not (key and _first(TOKEN_KEYS, record)) or (key == "labels" and _holds_spans(record.get("labels"))):
        return False
    if options.tag_column:
        value = record.get(str(key))
        return not (_holds_spans(value) or (value == [] and any(map(record.get, TOKEN_KEYS))))
    return not ("text" in record and _first(_OUR_KEYS, record))


def read_span_record(given: Json, source: Source, line: int, options: ReadOptions) -> Record:
    text, tokens = given.get("text", given.get("data")), given.get(_first(TOKEN_KEYS, given) or "")
    tokens = token_texts(tokens, source, line)
    keys = [str(options.tag_column)] if options.tag_column else SPAN_KEYS
    lists: Json = {key: value for key in keys if _holds_spans(value := given.get(key)) or value == []}
    key = next(filter(lists.get, lists), None) or next(iter(lists), None)  # an empty list comes last
    mentions = [read_mention(item) for item in lists.get(key or "", ())]
    # The spans of our own table count tokens, although its rows may have a text.
    joined = tokens is not None and (text is None or {"tags", "offsets", "source"} <= given.keys())
    if tokens is not None and joined:
        text, mentions = " ".join(tokens), _by_character(mentions, tokens)
    if not isinstance(text, str):
        if not lists and "text" not in given:
            raise source.error(
                line,
                "a record needs `tokens` and `tags`, or `text` and `spans`. "
                f"This has {', '.join(given) or 'no keys'}.",
            )
        return Record(source, line, "", mentions, dropped="no `text`")
    return Record(
        source,
        line,
        text,
        mentions,
        tokens,
        None if tokens is None or given.get(RUNNING_TEXT) else ONE_SENTENCE,
        name_of(given.get("doc_id")),
        name_of(given.get("annotator")),
        name_of(given.get(SPLIT)),
        unit="code-points" if joined or (tokens is not None and key in _OUR_KEYS) else None,
        joined=joined,
        dropped="" if key or options.trusting else NO_KEY,
        partial="it is marked partial" if given.get(PARTIAL) else "",
        unconfirmed=key not in _OUR_KEYS and "id" in given,  # doccano
        note=RELATIONS if given.get("relations") else "",
        id=name_of(given.get("id")),
    )


def token_texts(tokens: Any, source: Source, line: int) -> list[str] | None:
    """Tokens are strings, or have their string in `text`."""
    if tokens is None:
        return None
    if isinstance(tokens, list):
        texts = [token.get("text") if isinstance(token, dict) else token for token in tokens]
        if all(isinstance(text, str) for text in texts):
            return texts  # type: ignore[return-value]
    raise source.error(line, "`tokens` must be a list of strings.")


def read_mention(item: Any) -> Mention:
    if isinstance(item, list) and len(item) >= 3:
        return mention(*item[:3])
    if not isinstance(item, dict):
        return Mention(0, 0, "", fault=f"it is {item!r}")
    start, end = item.get("start", item.get("start_offset")), item.get("end", item.get("end_offset"))
    label = item.get(_first(_LABEL_KEYS, item) or "")
    # Old doccano exports give a label's number.
    return mention(start, end, str(label) if type(label) is int else label, item.get("text"))


def _by_character(mentions: list[Mention], tokens: list[str]) -> list[Mention]:
    starts = joined_starts(tokens)
    return [
        m._replace(start=starts[m.start], end=starts[m.end] - 1, stated=None)
        if 0 <= m.start < m.end <= len(tokens)
        else m._replace(fault=m.fault or f"it is empty or lies outside the {len(tokens)} tokens")
        for m in mentions
    ]


def _holds_spans(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, list | dict) for item in value)


def _first(keys: Collection[str], record: Json) -> str | None:
    for key in keys:
        if key in record:
            return key
    return None
