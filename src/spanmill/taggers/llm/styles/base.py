import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from spanmill.spans import Span
from spanmill.taggers.llm.examples import Example
from spanmill.taggers.llm.records import Mention, Prompt, Reading

TASK = "Copy each one exactly, in order of appearance, and list it again each time that it appears."


@dataclass(frozen=True)
class Style(ABC):
    types: dict[str, str]  # each with its description, which may be empty

    @classmethod
    def covering(cls, types: dict[str, str]) -> list[Self]:
        """One for each prompt that a sentence needs."""
        return [cls(types)]

    @abstractmethod
    def instructions(self) -> str: ...

    @abstractmethod
    def answer(self, words: Sequence[str], spans: Sequence[Span]) -> str:
        """The reply that an example gets."""

    @abstractmethod
    def read(self, reply: str, words: Sequence[str]) -> Reading: ...

    def question(self, words: Sequence[str]) -> str:
        return " ".join(words)

    def schema(self) -> str | None:
        return None

    def prompt(self, words: Sequence[str], examples: Sequence[Example]) -> Prompt:
        shots = [turn for e in examples for turn in (self.question(e.words), self.answer(e.words, e.spans))]
        return Prompt(self.instructions(), (*shots, self.question(words)), self.schema())

    def glossary(self) -> str:
        return "\n".join(f"- {described(label, text)}" for label, text in self.types.items())


def described(label: str, description: str) -> str:
    return f"{label}: {description}" if description else label


def text_of(words: Sequence[str], span: Span) -> str:
    return " ".join(words[span.start : span.end])


def literal(value: Any) -> str:
    """Valid as JSON and as Python."""
    return json.dumps(value, ensure_ascii=False)


def as_record(words: Sequence[str], span: Span) -> dict[str, str]:
    return {"text": text_of(words, span), "type": span.label}


def from_record(value: Any) -> Mention | None:
    match value:
        case {"text": str(text), "type": str(label)}:
            return Mention(text, label)
    return None
