"""Shows tokens to a model as text, and finds in them the mentions that it names."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from spanmill.spans import Span
from spanmill.taggers.llm.records import Mention

_LONGEST_WORD = 200  # characters
_INVISIBLE = regex.compile(r"[\s\p{Cc}\p{Cf}\p{Cs}]+")
_BREAKS = regex.compile(r"[\s\p{Cc}\p{Cs}]+")
_CHAT_MARKUP = regex.compile(r"<(?=\S+>)|\[(?=/?[A-Z_]+\])")
_PLAIN_MARKS = str.maketrans("‘’“”‐–—", "''\"\"---")


class Aligned(NamedTuple):
    spans: list[Span]
    absent: list[Mention]  # no run of whole words spells them
    overlapping: list[Mention]  # others took every place that does


def shown(token: str) -> str:
    """On one line, and with a space in what a chat model would take for the end of a turn."""
    return _CHAT_MARKUP.sub(r"\g<0> ", _BREAKS.sub(" ", token[:_LONGEST_WORD]).strip())


def squash(text: str) -> str:
    """Without what models change as they copy: spacing, case, and the shape of quotes and dashes."""
    return _INVISIBLE.sub("", unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN_MARKS))


def align(words: Sequence[str], mentions: Sequence[Mention]) -> Aligned:
    """Each mention gets a place of its own. Longer ones choose first."""
    index, placed, taken = _Index(words), dict[int, Span](), set[int]()
    absent, overlapping = list[Mention](), list[Mention]()
    for number, mention in sorted(enumerate(mentions), key=lambda pair: -len(squash(pair[1].text))):
        places = list(index.places(mention))
        if free := [span for span in places if taken.isdisjoint(range(span.start, span.end))]:
            after = max((span.end for other, span in placed.items() if other < number), default=0)
            placed[number] = best = min(free, key=lambda span: index.misfit(mention, span, after))
            taken.update(range(best.start, best.end))
        else:
            (overlapping if places else absent).append(mention)
    return Aligned(sorted(placed.values()), absent, overlapping)


class _Index:
    def __init__(self, words: Sequence[str]) -> None:
        self.words, self.text, self.offsets = words, "", list[int]()
        self.starts, self.ends = dict[int, int](), dict[int, int]()  # from offsets in `text` to words
        for number, word in enumerate(map(squash, words)):
            self.offsets.append(len(self.text))
            self.text += word
            if word:
                self.starts[self.offsets[-1]], self.ends[len(self.text)] = number, number + 1

    def places(self, mention: Mention) -> Iterator[Span]:
        wanted = squash(mention.text)
        for offset, start in self.starts.items():
            if wanted and self.text.startswith(wanted, offset) and offset + len(wanted) in self.ends:
                yield Span(start, self.ends[offset + len(wanted)], mention.label)

    def misfit(self, mention: Mention, span: Span, after: int) -> tuple[int, ...]:
        """Best is the place that the reply shows, then the same spelling, then the reply's order."""
        distance = 0 if mention.offset is None else abs(self.offsets[span.start] - mention.offset)
        respelt = "".join(mention.text.split()) != "".join(self.words[span.start : span.end])
        return distance, respelt, span.start < after, span.start
