"""Sentences and the spans in them: one at a time as records, or a whole split as arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]

# In place of the type of a mention that no tokens spell. It is scored as a mistake of no type.
FRAGMENT, NOT_IN_TEXT = NO_TYPES = ("PART-OF-WORD", "NOT-IN-TEXT")


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """A labelled run of tokens. `end` is exclusive. `score` is a confidence from 0 to 1, if there is one."""

    start: int
    end: int
    label: str
    score: float | None = field(default=None, compare=False)
    tier: str | None = field(default=None, compare=False, repr=False)  # the cascade's model, or the rule

    def __post_init__(self) -> None:
        if not 0 <= self.start < self.end:
            raise ValueError(f"need 0 <= start < end, got {self.start}:{self.end}")


@dataclass(frozen=True, slots=True)
class Sentence:
    """All that a tagger sees. Neighbouring sentences with one `doc_id` are each other's context."""

    tokens: Sequence[str]
    doc_id: str | None = None


def distinct_words(sentences: Sequence[Sentence]) -> tuple[list[str], Ints]:
    """The different words in order of appearance, and which of them each token is."""
    tokens = list(chain.from_iterable(sentence.tokens for sentence in sentences))
    index_of = {word: index for index, word in enumerate(dict.fromkeys(tokens))}
    return list(index_of), np.fromiter(map(index_of.__getitem__, tokens), np.int64, len(tokens))


def bounds_of(lengths: Iterable[int] | Ints) -> Ints:
    """Where each run starts when runs of these lengths are laid end to end, and where the last one ends."""
    sizes = lengths if isinstance(lengths, np.ndarray) else np.fromiter(lengths, np.int64)
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def count_by_run(marks: Mask, lengths: Ints) -> Ints:
    """How many marks each run has, when runs of these lengths are laid end to end."""
    return np.diff(bounds_of(marks)[bounds_of(lengths)])


def concatenated_ranges(starts: Ints, ends: Ints) -> Ints:
    """`range(start, end)` for each pair, one after the other."""
    bounds = bounds_of(ends - starts)
    return np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], ends - starts)


@dataclass(frozen=True, eq=False)
class SpanArray:
    """The spans of many sentences, ordered by start, with the longer first.

    Positions count tokens from the start of the first sentence: sentence `i` holds the tokens from
    `bounds[i]` to `bounds[i + 1]`. `codes` index `labels`.
    """

    bounds: Ints
    starts: Ints
    ends: Ints
    codes: Ints
    labels: tuple[str, ...]
    scores: Floats | None = None

    @classmethod
    def from_spans(cls, spans: Sequence[Sequence[Span]], bounds: Ints) -> Self:
        flat = [span for sentence in spans for span in sentence]
        labels = tuple(sorted({span.label for span in flat}))
        code_of = {label: code for code, label in enumerate(labels)}
        base = np.repeat(bounds[:-1], [len(sentence) for sentence in spans])
        columns = np.array([(s.start, s.end, code_of[s.label]) for s in flat], np.int64).reshape(-1, 3)
        scores = [span.score for span in flat]
        known = np.array(scores, np.float32) if flat and None not in scores else None
        return cls(bounds, base + columns[:, 0], base + columns[:, 1], columns[:, 2], labels, known).ordered()

    def to_spans(self) -> list[tuple[Span, ...]]:
        base = self.bounds[self.sentences]
        labels = [self.labels[code] for code in self.codes.tolist()]
        scores = [None] * len(self) if self.scores is None else self.scores.tolist()
        flat = tuple(map(Span, (self.starts - base).tolist(), (self.ends - base).tolist(), labels, scores))
        return [flat[first:last] for first, last in pairwise(self.sentence_bounds().tolist())]

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, which: Mask | Ints) -> Self:
        scores = None if self.scores is None else self.scores[which]
        return replace(
            self, starts=self.starts[which], ends=self.ends[which], codes=self.codes[which], scores=scores
        )

    @cached_property
    def sentences(self) -> Ints:
        """The sentence that each span is in."""
        return np.searchsorted(self.bounds, self.starts, side="right") - 1

    def sentence_bounds(self) -> Ints:
        """As `bounds`, but counting spans instead of tokens."""
        return np.searchsorted(self.starts, self.bounds)

    def ordered(self) -> Self:
        return self[np.lexsort((self.codes, -self.ends, self.starts))]

    def with_labels(self, labels: Sequence[str]) -> Self:
        """The same spans, coded against another list of labels, which holds all that are in use."""
        code_of = {label: code for code, label in enumerate(labels)}
        recode = np.array([code_of.get(label, -1) for label in self.labels], np.int64)
        return replace(self, codes=recode[self.codes], labels=tuple(labels))

    def counts(self) -> dict[str, int]:
        """The number of spans of each label that is in use."""
        counts = np.bincount(self.codes, minlength=len(self.labels)).tolist()
        return {label: count for label, count in sorted(zip(self.labels, counts)) if count}

    def is_flat(self) -> bool:
        """Whether no two spans share a token."""
        return bool((self.starts[1:] >= self.ends[:-1]).all())

    def outermost(self) -> Self:
        """Spans that one tag a token can hold: of two that overlap, the earlier stays, or else the longer."""
        if self.is_flat():
            return self
        keep, reach = [], 0
        for index, (start, end) in enumerate(zip(self.starts.tolist(), self.ends.tolist())):
            if start >= reach:
                keep.append(index)
                reach = end
        return self[np.array(keep)]
