"""From a few words at a time to their spans: prompt, read, align, and verify if asked to."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, product

from spanmill.spans import Span, SpanArray, bounds_of
from spanmill.taggers.llm.alignment import align, squash
from spanmill.taggers.llm.asking import UNALIGNED, UNPARSED, Asker
from spanmill.taggers.llm.examples import Example, Nearest
from spanmill.taggers.llm.records import Prompt, Reading
from spanmill.taggers.llm.settings import Settings
from spanmill.taggers.llm.styles import STYLES
from spanmill.taggers.llm.styles.markers import verdict, verification

Words = Sequence[str]
_OVERLAPPING = "mentions that overlapped another"


class Finder:
    def __init__(
        self, settings: Settings, types: dict[str, str], examples: list[Example], asker: Asker
    ) -> None:
        self.settings, self.types, self.examples, self.asker = settings, types, examples, asker
        self.styles = STYLES[settings.style].covering(types)
        self.nearest = (
            Nearest(examples, settings.shots) if settings.examples == "nearest" and examples else None
        )
        self.label_of = {squash(label): label for label in types} | {label: label for label in types}
        self.counts, self.unaligned = asker.counts, Counter[str]()

    def prompts(self, words: Words) -> list[Prompt]:
        examples = self.nearest(words) if self.nearest else self.examples
        return [style.prompt(words, examples) for style in self.styles]

    def find(self, passages: Sequence[Words]) -> list[tuple[Span, ...]]:
        replies = self.asker.ask(list(chain.from_iterable(map(self.prompts, passages))))
        found: list[list[Span]] = [[] for _ in passages]
        for ((words, spans), style), reply in zip(product(zip(passages, found), self.styles), replies):
            spans += self._spans(words, style.read(reply, words))
        if self.settings.verifies():
            self._verify(passages, found)
        # Prompts for different types may claim the same words.
        flat = SpanArray.from_spans(found, bounds_of(map(len, passages))).outermost()
        self.counts[_OVERLAPPING] += sum(map(len, found)) - len(flat)
        return flat.to_spans()

    def _spans(self, words: Words, reading: Reading) -> list[Span]:
        typed = [
            mention._replace(label=label)
            for mention in reading.mentions
            if (label := self.label_of.get(mention.label) or self.label_of.get(squash(mention.label)))
        ]
        aligned = align(words, typed)
        self.unaligned.update(mention.label for mention in aligned.absent)
        self.counts[UNPARSED] += not reading.parsed
        self.counts["mentions"] += len(reading.mentions)
        self.counts["mentions of an unknown type"] += len(reading.mentions) - len(typed)
        self.counts[UNALIGNED] += len(aligned.absent)
        self.counts[_OVERLAPPING] += len(aligned.overlapping)
        return aligned.spans

    def _verify(self, passages: Sequence[Words], found: list[list[Span]]) -> None:
        """Only a clear no removes a span."""
        claims = [(words, spans, span) for words, spans in zip(passages, found) for span in spans]
        replies = self.asker.ask(
            [verification(words, span, self.types[span.label]) for words, _, span in claims]
        )
        for (_, spans, span), answer in zip(claims, map(verdict, replies)):
            self.counts[UNPARSED] += answer is None
            if answer is False:
                self.counts["mentions that the model took back"] += 1
                spans.remove(span)
