"""The tags that a classical model learns, and tagging with it in bounded memory."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from spanmill.chain import Chains
from spanmill.schemes import Tags, encode
from spanmill.spans import Sentence, Span, SpanArray

_SENTENCES_AT_ONCE = 20_000


def gold_tags(spans: SpanArray, scheme: str) -> Tags:
    """Of the outermost spans. Its names are only those that occur."""
    tags = encode(spans.outermost(), scheme)
    used, codes = np.unique(tags.codes, return_inverse=True)
    return Tags(codes, tuple(tags.names[code] for code in used), tags.bounds)


class ChainTagger(ABC):
    @abstractmethod
    def weigh(self, sentences: Sequence[Sentence]) -> Chains: ...

    def tag(self, sentences: Sequence[Sentence]) -> list[tuple[Span, ...]]:
        starts = range(0, len(sentences), _SENTENCES_AT_ONCE)
        parts = (self.weigh(sentences[start : start + _SENTENCES_AT_ONCE]) for start in starts)
        return [spans for part in parts for spans in part.spans.to_spans()]
