"""Looks sentences up in another tool's output, by their characters: it may split words in its own way."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import Self

from spanmill.errors import SpanmillError
from spanmill.files import read_json, write_json
from spanmill.formats.options import ReadOptions
from spanmill.formats.reading import read_files
from spanmill.runs import Run
from spanmill.spans import Sentence, Span, bounds_of
from spanmill.tables import Examples
from spanmill.taggers.outside.settings import Settings

Mention = tuple[int, int, str]


@dataclass(frozen=True)
class Tagger:
    text: str  # without white space
    mentions: list[Mention]  # in that text, in order
    tally: Counter[str] = field(default_factory=Counter)

    @classmethod
    def train(cls, settings: Settings, train: Examples, validation: Examples, run: Run) -> Self:
        if not (path := Path(settings.path)).exists():
            raise SpanmillError(f"{path}: no such file or folder. Correct the tagger's `path`.")
        found = read_files([path], path.parent, ReadOptions(last_tags=True))
        words, spans = _squeezed(found.words().to_pylist()), found.span_array
        offsets, labels = bounds_of(map(len, words)), (spans.labels[code] for code in spans.codes)
        return cls(
            "".join(words), list(zip(offsets[spans.starts].tolist(), offsets[spans.ends].tolist(), labels))
        )

    def tag(self, sentences: Sequence[Sentence]) -> list[tuple[Span, ...]]:
        wanted = [_squeezed(sentence.tokens) for sentence in sentences]
        # A sentence may occur twice with different tags, so look for all of them in their order first.
        position, found = max(0, self.text.find("".join(map("".join, wanted)))), []
        for sentence, words in zip(sentences, wanted):
            text = "".join(words)
            if (start := self.text.find(text, position)) < 0 and (start := self.text.find(text)) < 0:
                raise SpanmillError(
                    f"the outside predictions lack the sentence {' '.join(sentence.tokens)[:80]!r}. "
                    "Have the tool tag what `spanmill convert CORPUS --split test` writes, unchanged."
                )
            found.append(self._spans(list(accumulate(map(len, words), initial=start))))
            position = start + len(text)
        return found

    def _spans(self, offsets: list[int]) -> tuple[Span, ...]:
        first, last = (bisect_left(self.mentions, at, key=lambda m: m[0]) for at in (offsets[0], offsets[-1]))
        spans = []
        for start, end, label in self.mentions[first:last]:
            left, right = bisect_right(offsets, start) - 1, bisect_left(offsets, min(end, offsets[-1]))
            self.tally["mentions fitted to the corpus's words"] += (offsets[left], offsets[right]) != (
                start,
                end,
            )
            spans += [Span(left, right, label)] if left < right else []
        return tuple(dict.fromkeys(spans))

    def counts(self) -> dict[str, int]:
        return dict(+self.tally)

    def save(self, folder: Path) -> None:
        write_json(folder / "predictions.json", {"text": self.text, "mentions": self.mentions})

    @classmethod
    def load(cls, settings: Settings, folder: Path, threads: int) -> Self:
        return cls(**read_json(folder / "predictions.json"))


def _squeezed(words: Iterable[str]) -> list[str]:
    return ["".join(word.split()) for word in words]
