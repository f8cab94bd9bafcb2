"""A text and its mentions by character: what every reader of spans gives, and every writer takes."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from spanmill.formats.options import PARTIAL, RUNNING_TEXT, Source, Unit
from spanmill.tables import Examples

NOT_ANNOTATED = "not annotated"
RELATIONS = "relations and attributes are not read"
ONE_SENTENCE = (0,)
_OFFSET = re.compile(r"\d{1,15}(\.0)?")


class Mention(NamedTuple):
    """As a file gives it. Nothing has been checked against the text yet."""

    start: int
    end: int
    label: str  # empty if it has no type
    stated: str | None = None  # the words that the file says it covers
    line: int | None = None  # if it has a line of its own
    gapped: bool = False  # `stated` may skip words
    refusal: str = ""  # why it is no mention, although the record is sound
    fault: str = ""  # why it cannot be read
    repair: str = ""  # why its offsets are not the file's


class Record(NamedTuple):
    source: Source
    line: int
    text: str
    mentions: Sequence[Mention] = ()
    tokens: Sequence[str] | None = None
    starts: Sequence[int] | None = None  # of its sentences; None for running text
    doc_id: str | None = None
    annotator: str | None = None
    split: str | None = None
    unit: Unit | None = None  # of the offsets, where the format leaves no doubt
    joined: bool = False  # the file has no text, so spaces join the tokens
    dropped: str = ""  # why it is no example
    partial: str = ""  # why its other words may be entities too
    unconfirmed: bool = False  # the format does not say whether anybody has looked at it
    note: str = ""
    id: str | None = None  # in the annotation tool
    saved: str = ""  # when its annotator last saved it, as ISO 8601


def mention(start: Any, end: Any, label: Any, stated: Any = None) -> Mention:
    """From JSON's values, which may be of any type."""
    stated = stated if isinstance(stated, str) else None
    if type(start) is not int or type(end) is not int:
        if not all(_OFFSET.fullmatch(str(edge)) for edge in (start, end)):
            return Mention(0, 0, "", stated, fault=f"its offsets are {start!r} and {end!r}")
        start, end = int(float(start)), int(float(end))
    if not isinstance(label, str) or not " ".join(label.split()).isprintable():
        return Mention(start, end, "", stated, fault=f"its label is {label!r}")
    return Mention(start, end, " ".join(label.split()), stated)


def name_of(value: Any) -> str | None:
    """An id of any type as text. JSON may spell half a character, which Arrow cannot store."""
    return None if value in (None, "") else str(value).encode(errors="backslashreplace").decode()


def joined_starts(tokens: Sequence[str]) -> list[int]:
    """Where each token starts when spaces join them."""
    return list(accumulate((len(token) + 1 for token in tokens), initial=0))


def records_of(examples: Examples) -> Iterator[Record]:
    """The way back from rows."""
    for batch in examples.table.drop_columns("tags").to_batches(4096):
        for row in batch.to_pylist():
            tokens, joined = row["tokens"], row["text"] is None
            starts = joined_starts(tokens) if joined else [offset["start"] for offset in row["offsets"]]
            mentions = [
                Mention(starts[s["start"]], starts[s["end"] - 1] + len(tokens[s["end"] - 1]), s["label"])
                for s in row["spans"]
            ]
            yield Record(
                Source.named(row["source"] or ""),
                row["line"],
                " ".join(tokens) if joined else row["text"],
                mentions,
                tokens,
                None if row.get(RUNNING_TEXT) else ONE_SENTENCE,
                row["doc_id"],
                row["annotator"],
                unit="code-points",
                joined=joined,
                partial=row.get(PARTIAL) or "",
            )
