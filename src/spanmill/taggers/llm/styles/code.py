import ast
import re
from collections.abc import Sequence

from spanmill.spans import Span
from spanmill.taggers.llm.records import Mention, Reading
from spanmill.taggers.llm.styles.base import TASK, Style, as_record, from_record, literal

_CALL = re.compile(r"entity_list\.append\((?:\s*(\{.*?\})\s*\)(?=\s*(?:#|$)))?", re.MULTILINE)
_RETURN = "return entity_list"


class Code(Style):
    """A Python function to complete, after CodeIE (Li et al. 2023). A reply is read, never run."""

    def instructions(self) -> str:
        return (
            f"Complete the Python function. The entity types are:\n{self.glossary()}\n"
            'For each named entity write one line, entity_list.append({"text": "...", "type": "..."}). '
            f"{TASK} End with `{_RETURN}`, and write nothing else."
        )

    def question(self, words: Sequence[str]) -> str:
        return (
            "def named_entity_recognition(input_text):\n"
            '    """Extract named entities from the input_text."""\n'
            f"    input_text = {literal(' '.join(words))}\n"
            "    entity_list = []\n"
            "    # extracted named entities"
        )

    def answer(self, words: Sequence[str], spans: Sequence[Span]) -> str:
        calls = [f"entity_list.append({literal(as_record(words, span))})" for span in spans]
        return "\n".join(f"    {line}" for line in (*calls, _RETURN))

    def read(self, reply: str, words: Sequence[str]) -> Reading:
        found = [_mention(argument) for argument in _CALL.findall(reply)]
        return Reading(list(filter(None, found)), all(found) if found else _RETURN in reply)


def _mention(argument: str) -> Mention | None:
    try:
        return from_record(ast.literal_eval(argument))
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        return None
