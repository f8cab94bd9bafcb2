import re
from collections.abc import Sequence

from spanmill.spans import Span
from spanmill.taggers.llm.records import Mention, Reading
from spanmill.taggers.llm.styles.base import TASK, Style, text_of

_NUMBER = r"(?:\d+[.)]|[-*]) "
_ENTRY = re.compile(rf"(?:{_NUMBER})?(.+)\|\s*(true|false)\s*(?:\|(.*))?", re.IGNORECASE)
_NONE = "None"


class Definitions(Style):
    """Candidates, each with a verdict and a reason, after PromptNER (Ashok and Lipton 2023)."""

    def instructions(self) -> str:
        return (
            f"Definition: an entity is a mention of one of these types.\n{self.glossary()}\n"
            "Given a paragraph, list the possible entities, and explain why each one is or is not an entity. "
            f"{TASK} Write one line for each, in one of these forms:\n"
            "1. candidate | True | reason (type)\n2. candidate | False | reason\n"
            f"If there are no candidates, reply {_NONE}."
        )

    def question(self, words: Sequence[str]) -> str:
        return f"Paragraph: {' '.join(words)}"

    def answer(self, words: Sequence[str], spans: Sequence[Span]) -> str:
        lines = [
            f"{n}. {text_of(words, span)} | True | as it is {self.types[span.label] or 'one'} ({span.label})"
            for n, span in enumerate(spans, 1)
        ]
        return "\n".join(lines) or _NONE

    def read(self, reply: str, words: Sequence[str]) -> Reading:
        lines = [
            line for line in map(str.strip, reply.splitlines()) if "|" in line or re.match(_NUMBER, line)
        ]
        if not lines:
            return Reading([], re.fullmatch(rf"\W*(answer\W*)?{_NONE}\W*", reply, re.IGNORECASE) is not None)
        entries = list(filter(None, map(_ENTRY.fullmatch, lines)))
        accepted = [(e[1].strip(), self._label(e[3] or "")) for e in entries if e[2].lower() == "true"]
        mentions = [Mention(text, label) for text, label in accepted if label]
        return Reading(mentions, len(entries) == len(lines) and len(mentions) == len(accepted))

    def _label(self, reason: str) -> str | None:
        """What the last brackets hold. A type may have brackets of its own."""
        known = [label for label in self.types if reason.rstrip(". ").endswith(f"({label})")]
        return next(reversed(sorted(known, key=len) or re.findall(r"\(([^()]+)\)", reason)), None)
