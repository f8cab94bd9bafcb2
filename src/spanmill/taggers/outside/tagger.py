"""Looks sentences up in another tool's output, by their characters: it may split words in its own way."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, groupby
from operator import itemgetter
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
        found = _read(Path(settings.path), settings.tag_column)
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
            start = self.text.find(text, position)
            if start < 0:
                start = self.text.find(text)
            if start < 0:
                raise SpanmillError(
                    f"the outside predictions lack the sentence {' '.join(sentence.tokens)[:80]!r}. "
                    "They can tag only their own text: what `spanmill convert CORPUS --unlabelled` writes."
                )
            found.append(self._spans(list(accumulate(map(len, words), initial=start))))
            position = start + len(text)
        return found

    def _spans(self, offsets: list[int]) -> tuple[Span, ...]:
        first, last = (bisect_left(self.mentions, at, key=lambda m: m[0]) for at in (offsets[0], offsets[-1]))
        spans = []
        for start, end, label in self.mentions[first:last]:
            left, right = bisect_right(offsets, start) - 1, bisect_left(offsets, min(end, offsets[-1]))
            if (offsets[left], offsets[right]) != (start, end):
                self.tally["mentions fitted to the corpus's words"] += 1
            if left < right:
                spans.append(Span(left, right, label))
        return tuple(dict.fromkeys(spans))

    def counts(self) -> dict[str, int]:
        return dict(self.tally)

    def save(self, folder: Path) -> None:
        write_json(folder / "predictions.json", {"text": self.text, "mentions": self.mentions})

    @classmethod
    def load(cls, settings: Settings, folder: Path, threads: int) -> Self:
        return cls(**read_json(folder / "predictions.json"))


def _read(path: Path, tag_column: int | str | None) -> Examples:
    options = ReadOptions(tag_column=tag_column, last_tags=tag_column is None, predictions=True)
    found = read_files([path], path.parent, options)
    found.ledger.log(path)
    if not len(found.span_array):
        raise SpanmillError(
            f"{path}: it holds no mentions. Put them in `spans`, or in a last column of tags."
        )
    first_with: dict[str, str] = {}
    for source, rows in groupby(found.table.select(["source", "tokens"]).to_pylist(), itemgetter("source")):
        text = "".join(word for row in rows for word in _squeezed(row["tokens"]))
        if (first := first_with.setdefault(text, source)) != source:
            raise SpanmillError(f"{first} and {source} tag the same text. Give each run a tagger of its own.")
    return found


def _squeezed(words: Iterable[str]) -> list[str]:
    return ["".join(word.split()) for word in words]
