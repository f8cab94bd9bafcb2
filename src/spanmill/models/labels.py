"""Gives a model's types the names that another corpus has for them."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from spanmill.schemes import OUTSIDE
from spanmill.spans import FRAGMENT, Sentence, Span
from spanmill.taggers.protocol import Tags, counts_of


class Relabelled:
    """A type that is mapped to O is dropped, and so is any that is not one of `kept` under its new name."""

    def __init__(self, tagger: Tags, label_map: Mapping[str, str], kept: Collection[str] | None) -> None:
        self.tagger, self.label_map, self.kept = tagger, label_map, kept
        self.words = getattr(tagger, "words", None)
        self.dropped: Counter[str] = Counter()

    def tag(self, sentences: Sequence[Sentence]) -> list[tuple[Span, ...]]:
        return [tuple(filter(None, map(self._renamed, spans))) for spans in self.tagger.tag(sentences)]

    def counts(self) -> dict[str, int]:
        dropped = {f"{label} mentions dropped": count for label, count in sorted(self.dropped.items())}
        return counts_of(self.tagger) | dropped

    def _renamed(self, span: Span) -> Span | None:
        label = self.label_map.get(span.label, span.label)
        if label == OUTSIDE or not (self.kept is None or label in self.kept or label == FRAGMENT):
            self.dropped[span.label] += 1
            return None
        return span if label == span.label else replace(span, label=label)
