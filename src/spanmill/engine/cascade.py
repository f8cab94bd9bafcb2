"""A small student tags every sentence, and hands those that it is unsure of to its teacher."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from spanmill.spans import Sentence, Span

if TYPE_CHECKING:
    from spanmill.taggers.protocol import Student, Tags


@dataclass(frozen=True)
class Cascade:
    student: "Student"
    teacher: "Tags"
    threshold: float  # a sentence is handed over if its least certain tag is less probable than this

    def tag(self, sentences: Sequence[Sentence]) -> list[tuple[Span, ...]]:
        guessed, certainty = self.student.weigh(sentences)
        found = [_from("student", spans) for spans in guessed.to_spans()]
        unsure = np.flatnonzero(certainty < self.threshold).tolist()
        for index, spans in zip(unsure, self.teacher.tag(alone([sentences[index] for index in unsure]))):
            found[index] = _from("teacher", spans)
        return found


def alone(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Sentences that are handed over together are not neighbours, so none is another's context."""
    return [Sentence(sentence.tokens) for sentence in sentences]


def _from(tier: str, spans: tuple[Span, ...]) -> tuple[Span, ...]:
    return tuple(Span(span.start, span.end, span.label, span.score, tier) for span in spans)
