import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Self

from spanmill.spans import Span
from spanmill.taggers.llm.alignment import squash
from spanmill.taggers.llm.records import Mention, Prompt, Reading
from spanmill.taggers.llm.styles.base import Style, described, literal, text_of

_MARKED = re.compile(r"@@((?:(?!@@).)+?)##(?!#)")  # a mention may start with @ and end with #
_LEAST_LIKENESS = 0.8  # of a reply to the sentence that it should copy


class Markers(Style):
    """The sentence again, with @@ and ## around the mentions of one type (GPT-NER, Wang et al. 2023)."""

    @classmethod
    def covering(cls, types: dict[str, str]) -> list[Self]:
        return [cls({label: description}) for label, description in types.items()]

    def instructions(self) -> str:
        return (
            f"You are an excellent linguist. Label the entities of this type:\n{self.glossary()}\n"
            "Copy the user's sentence exactly, with @@ before and ## after each such entity. "
            "If it has none, copy it unchanged. Write nothing else."
        )

    def question(self, words: Sequence[str]) -> str:
        return self.answer(words, [])

    def answer(self, words: Sequence[str], spans: Sequence[Span]) -> str:
        marked = [re.sub(r"([@#])(?=\1)", r"\1 ", word) for word in words]  # the text's own are no markers
        for span in spans:
            if span.label in self.types:
                marked[span.start] = f"@@{marked[span.start]}"
                marked[span.end - 1] += "##"
        return " ".join(marked)

    def read(self, reply: str, words: Sequence[str]) -> Reading:
        (label,), parts = self.types, _MARKED.split(reply)  # plain and marked text by turns
        copy, mentions = "", []
        for number, part in enumerate(parts):
            if number % 2:
                mentions.append(Mention(part, label, len(copy)))
            copy += squash(part)
        stray = any("@@" in part or "##" in part for part in parts)
        sentence = squash("".join(words))
        alike = copy == sentence or SequenceMatcher(None, copy, sentence, False).ratio() >= _LEAST_LIKENESS
        return Reading(mentions, alike and not stray)


def verification(words: Sequence[str], span: Span, description: str) -> Prompt:
    """GPT-NER's second question, which is about one mention."""
    instructions = (
        "Verify whether a phrase of a sentence is an entity of this type:\n"
        f"- {described(span.label, description)}\nAnswer yes or no."
    )
    question = f"Is {literal(text_of(words, span))} an entity of the type {span.label}?"
    return Prompt(instructions, (f"Sentence: {' '.join(words)}\n{question}",))


def verdict(reply: str) -> bool | None:
    word = re.match(r"\W*(yes|no)\b", reply, re.IGNORECASE)
    return word[1].lower() == "yes" if word else None
