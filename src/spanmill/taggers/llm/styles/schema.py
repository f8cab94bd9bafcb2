import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from spanmill.spans import Span
from spanmill.taggers.llm.records import Reading
from spanmill.taggers.llm.styles.base import TASK, Style, as_record, from_record, literal


class Json(Style):
    """All types in one prompt, and a JSON reply under a schema."""

    def instructions(self) -> str:
        return (
            f"Find the named entities in the user's text. The types are:\n{self.glossary()}\n{TASK}\n"
            'Reply with JSON alone: {"entities": [{"text": "...", "type": "..."}]}. '
            'If there are none, reply {"entities": []}.'
        )

    def schema(self) -> str:
        entity = _object(text={"type": "string"}, type={"type": "string", "enum": list(self.types)})
        return literal(_object(entities={"type": "array", "items": entity}))

    def answer(self, words: Sequence[str], spans: Sequence[Span]) -> str:
        return literal({"entities": [as_record(words, span) for span in spans]})

    def read(self, reply: str, words: Sequence[str]) -> Reading:
        values = list(_values(reply))
        lists = [value.get("entities") if isinstance(value, dict) else value for value in values]
        whole = lists[0] if len(lists) == 1 and isinstance(lists[0], list) else None
        # Of a list that is cut or broken, the sound records remain.
        records = [
            r for value, found in zip(values, lists) for r in (found if isinstance(found, list) else [value])
        ]
        mentions = [mention for record in records if (mention := from_record(record))]
        return Reading(mentions, whole is not None and len(mentions) == len(whole))


def _object(**properties: Any) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": [*properties],
        "additionalProperties": False,
    }


def _values(text: str) -> Iterator[Any]:
    """The objects and lists of objects, whatever prose or fences are around them."""
    decoder, end = json.JSONDecoder(strict=False), 0
    for opening in re.finditer(r"\{|\[(?=\s*[{\]])", text):
        if opening.start() >= end:
            with suppress(ValueError, RecursionError):
                value, end = decoder.raw_decode(text, opening.start())
                yield value
