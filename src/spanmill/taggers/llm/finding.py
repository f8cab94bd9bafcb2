"""From a few words at a time to their spans: prompt, read, align, and verify if asked to."""

from collections.abc import Sequence
from dataclasses import dataclass, field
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


@dataclass
class Found:
    words: Words
    spans: list[Span] = field(default_factory=list)
    invented: int = 0  # mentions that did not align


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
        self.counts = asker.counts

    def prompts(self, words: Words) -> list[Prompt]:
        examples = self.nearest(words) if self.nearest else self.examples
        return [style.prompt(words, examples) for style in self.styles]

    def find(self, passages: Sequence[Words]) -> list[Found]:
        replies = self.asker.ask(list(chain.from_iterable(map(self.prompts, passages))))
        results = [Found(words) for words in passages]
        for (found, style), reply in zip(product(results, self.styles), replies):
            self._add(found, style.read(reply, found.words))
        if self.settings.verifies():
            self._verify(results)
        for found in results:  # prompts for different types may claim the same words
            claimed, found.spans = len(found.spans), flattened(found.spans)
            self.counts[_OVERLAPPING] += claimed - len(found.spans)
        return results

    def _add(self, found: Found, reading: Reading) -> None:
        typed = [
            mention._replace(label=label)
            for mention in reading.mentions
            if (label := self.label_of.get(mention.label) or self.label_of.get(squash(mention.label)))
        ]
        aligned = align(found.words, typed)
        found.spans += aligned.spans
        found.invented += len(aligned.absent)
        self.counts[UNPARSED] += not reading.parsed
        self.counts["mentions"] += len(reading.mentions)
        self.counts["mentions of an unknown type"] += len(reading.mentions) - len(typed)
        self.counts[UNALIGNED] += len(aligned.absent)
        self.counts[_OVERLAPPING] += len(aligned.overlapping)

    def _verify(self, results: list[Found]) -> None:
        """Only a clear no removes a span."""
        claims = [(found, span) for found in results for span in found.spans]
        prompts = [verification(found.words, span, self.types[span.label]) for found, span in claims]
        for (found, span), answer in zip(claims, map(verdict, self.asker.ask(prompts))):
            self.counts[UNPARSED] += answer is None
            if answer is False:
                self.counts["mentions that the model took back"] += 1
                found.spans.remove(span)


def flattened(spans: list[Span]) -> list[Span]:
    if len(spans) < 2:
        return spans
    array = SpanArray.from_spans([spans], bounds_of([max(span.end for span in spans)]))
    return list(array.outermost().to_spans()[0])
