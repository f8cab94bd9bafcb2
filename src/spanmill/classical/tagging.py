"""Tags any number of sentences in bounded memory."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from spanmill.chain import Chains
from spanmill.spans import Sentence, Span

_SENTENCES_AT_ONCE = 20_000


class ChainTagger(ABC):
    @abstractmethod
    def weigh(self, sentences: Sequence[Sentence]) -> Chains: ...

    def tag(self, sentences: Sequence[Sentence]) -> list[tuple[Span, ...]]:
        starts = range(0, len(sentences), _SENTENCES_AT_ONCE)
        parts = (self.weigh(sentences[start : start + _SENTENCES_AT_ONCE]) for start in starts)
        return [spans for part in parts for spans in part.spans.to_spans()]
