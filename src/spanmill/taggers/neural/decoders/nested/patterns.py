"""A CRF finds the innermost mentions, and rules build the outer ones from them (Shen et al. 2003).

The rules are counted from the training data (Zhou et al. 2004). `<protein> gene` may make a DNA, say.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from spanmill.chain import Chains
from spanmill.neural.heads import CrfHead
from spanmill.schemes import tag_names
from spanmill.spans import Floats, Ints, Sentence, Span, SpanArray
from spanmill.taggers.neural.decoders.base import Types
from spanmill.taggers.neural.decoders.nested.forest import forest, leaves
from spanmill.taggers.neural.decoders.tags import WordTags

Pattern = tuple[tuple[bool, str], ...]  # each part is a type, if true, or else a word in lower case
_LEAST_COUNT, _LEAST_PRECISION = 2, 0.5


class Patterns(WordTags):
    nests = True

    def __init__(self, width: int, types: Types) -> None:
        super().__init__(CrfHead(width, tag_names(types.labels, "IOBES")), "IOBES")
        self.rules = {tuple(map(tuple, parts)): (label, share) for parts, label, share in types.inventory}
        self.matcher, self.depth = Matcher(self.rules), types.depth

    @staticmethod
    def inventory(
        mentions: SpanArray, sentences: Sequence[Sentence], descriptions: dict[str, str]
    ) -> Sequence[Any]:
        """Each rule's pattern, its type and its precision."""
        labelled = list(zip(sentences, mentions.to_spans()))
        built = Counter(rule for sentence, spans in labelled for rule in _rules_of(sentence, spans))
        matcher = Matcher(pattern for (pattern, _), count in built.items() if count >= _LEAST_COUNT)
        matched = Counter(pattern for example in labelled for pattern, *_ in matcher.matches(*example))
        frequent = (
            (rule, count / matched[rule[0]]) for rule, count in built.items() if count >= _LEAST_COUNT
        )
        return sorted((*rule, share) for rule, share in frequent if share > _LEAST_PRECISION)

    def targets(self, mentions: SpanArray, sentences: Sequence[Sentence]) -> Ints:
        return super().targets(leaves(mentions), sentences)

    def decode(self, found: Floats, sentences: Sequence[Sentence], bounds: Ints) -> Chains:
        inner = super().decode(found, sentences, bounds)
        grown = list(map(self._grown, sentences, inner.spans.to_spans()))
        return Chains(forest(SpanArray.from_spans(grown, bounds)), inner.certainty)

    def _grown(self, sentence: Sentence, inner: Sequence[Span]) -> list[Span]:
        """An outer mention's score is its rule's precision times the scores of its parts."""
        spans = dict.fromkeys(inner)
        for _ in range(self.depth - 1):
            known = len(spans)
            for pattern, start, end, score in self.matcher.matches(sentence, list(spans)):
                label, precision = self.rules[pattern]
                spans.setdefault(Span(start, end, label, score * precision))
            if len(spans) == known:
                break
        return list(spans)


class Matcher:
    def __init__(self, patterns: Iterable[Pattern]) -> None:
        self.patterns = set(patterns)
        self.prefixes = {pattern[:n] for pattern in self.patterns for n in range(1, len(pattern) + 1)}

    def matches(self, sentence: Sentence, spans: Sequence[Span]) -> Iterator[tuple[Pattern, int, int, float]]:
        """With each one's start, its end, and the product of its mentions' scores."""
        steps = defaultdict(list)
        for place, word in enumerate(sentence.tokens if spans else ()):
            steps[place].append(((False, word.lower()), place + 1, 1.0))
        for span in spans:
            steps[span.start].append(((True, span.label), span.end, span.score or 1.0))
        partial: list[tuple[Pattern, int, int, float]] = [((), start, start, 1.0) for start in steps]
        while partial:
            pattern, start, end, score = match = partial.pop()
            if pattern in self.patterns:
                yield match
            for part, beyond, factor in steps[end]:
                if (*pattern, part) in self.prefixes:
                    partial.append(((*pattern, part), start, beyond, score * factor))


def _rules_of(sentence: Sentence, spans: Sequence[Span]) -> Iterator[tuple[Pattern, str]]:
    """For each mention that holds others: its words, with their types in place of its children."""
    for index, outer in enumerate(spans):
        # Backwards, so that the longest at each start stays.
        inner = {span.start: span for span in spans[:index:-1] if span.end <= outer.end}
        parts, place = [], outer.start
        while inner and place < outer.end:
            child = inner.get(place)
            parts.append((True, child.label) if child else (False, sentence.tokens[place].lower()))
            place = child.end if child else place + 1
        if parts:
            yield tuple(parts), outer.label
