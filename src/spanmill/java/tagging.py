"""A tagger whose model runs in a JVM, which starts once and stays.

The first line sent is the model, in Base64. Each later one is a batch: sentences between tabs, their tokens
between spaces. Its answer has each token's tag and that tag's probability in millionths, between spaces.
Java knows a type by its number alone, as in `B-3`, so a type may have any name.
"""

import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from spanmill.errors import SpanmillError
from spanmill.files import read_json, write_json
from spanmill.java.driver import Driver
from spanmill.programs import Program
from spanmill.schemes import Tags, chunk
from spanmill.spans import Ints, Sentence, Span, SpanArray, bounds_of, concatenated_ranges
from spanmill.tables import Examples

_SENTENCES_A_LINE = 500
_SENTENCES_AT_ONCE = 20_000
_LONGEST_WORD = 200  # OpenNLP cannot store a feature of 64 kB, and CoreNLP makes one of every prefix
_SEPARATORS = re.compile(r"[\s\x00-\x1f]")
_MARKUP = re.compile(r"<START(:[^:>]*)?>|<END>")  # OpenNLP's


def as_word(token: str) -> str:
    """A token as both frameworks read it whole, in training and in tagging."""
    if len(token) > _LONGEST_WORD:
        token = token[: _LONGEST_WORD // 2] + token[-_LONGEST_WORD // 2 :]
    word = _SEPARATORS.sub("_", token) or "_"
    return f"\\{word}" if _MARKUP.fullmatch(word) else word


def as_words(sentences: Sequence[Sentence]) -> list[list[str]]:
    word_of = {token: as_word(token) for token in set().union(*(s.tokens for s in sentences))}
    return [list(map(word_of.__getitem__, sentence.tokens)) for sentence in sentences]


def numbered_spans(train: Examples) -> SpanArray:
    """The outermost spans, with each type named by its place in `train.span_array.labels`."""
    spans = train.span_array.outermost()
    if not len(spans):
        raise SpanmillError("the training data has no entities. Label some, or check the tag column.")
    return replace(spans, labels=tuple(map(str, range(len(spans.labels)))))


def read_answers(answers: Sequence[str], bounds: Ints, types: Sequence[str]) -> SpanArray:
    """A span's score is the probability of its least certain tag."""
    fields = " ".join(answers).split()
    if len(fields) != 2 * bounds[-1]:
        raise SpanmillError(f"Java tagged {len(fields) // 2} of {bounds[-1]} tokens. Check JDK_JAVA_OPTIONS.")
    spans = chunk(replace(Tags.from_lists([fields[::2]]), bounds=bounds))
    inside = [int(fields[2 * token + 1]) for token in concatenated_ranges(spans.starts, spans.ends).tolist()]
    least = np.minimum.reduceat(np.array(inside, np.int64), bounds_of(spans.ends - spans.starts)[:-1])
    return replace(spans, labels=tuple(types[int(number)] for number in spans.labels), scores=least / 1e6)


class JavaTagger:
    """A family adds `train`, its driver and the name of its model's file."""

    driver: ClassVar[Driver]
    file: ClassVar[str]

    def __init__(self, model: bytes, types: Sequence[str], threads: int) -> None:
        self.model, self.types, self.threads = model, types, threads
        self.program = self._start()

    def _start(self) -> Program:
        program = self.driver.serve(self.threads)
        program.ask([b64encode(self.model).decode()])
        return program

    def tag(self, sentences: Sequence[Sentence]) -> list[tuple[Span, ...]]:
        if not self.program.is_open:
            self.program = self._start()
        starts = range(0, len(sentences), _SENTENCES_AT_ONCE)
        parts = (self._tag_part(sentences[start : start + _SENTENCES_AT_ONCE]) for start in starts)
        return [spans for part in parts for spans in part.to_spans()]

    def _tag_part(self, sentences: Sequence[Sentence]) -> SpanArray:
        texts = [" ".join(words) for words in as_words(sentences) if words]
        starts = range(0, len(texts), _SENTENCES_A_LINE)
        answers = self.program.ask(["\t".join(texts[start : start + _SENTENCES_A_LINE]) for start in starts])
        return read_answers(answers, bounds_of(len(s.tokens) for s in sentences), self.types)

    def save(self, folder: Path) -> None:
        (folder / self.file).write_bytes(self.model)
        write_json(folder / "types.json", self.types)

    @classmethod
    def load(cls, settings: Any, folder: Path, threads: int) -> Self:
        model, types = (folder / cls.file).read_bytes(), read_json(folder / "types.json")
        try:
            return cls(model, types, threads)
        except SpanmillError as error:
            raise SpanmillError(
                f"{folder / cls.file}: cannot be loaded. Copy it again, or use the release of "
                f"{cls.driver.jar.name} that trained it. {error}"
            ) from None
