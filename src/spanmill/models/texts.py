"""From running text to entities with true offsets, a block of sentences at a time."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from unicodedata import is_normalized

from spanmill.sentences import split_sentences
from spanmill.spans import Sentence
from spanmill.taggers.protocol import Tags
from spanmill.words import SOFT_HYPHEN, Style, locate

_BLOCK_WORDS = 100_000  # tagged in one call, across texts
_PART_WORDS = 20_000  # of one text; it alone decides where its parts end, and context stops there
_QUOTE_MARKS = re.compile(r"\n>[> ]*")  # of a reply, which may fall inside a name


@dataclass(frozen=True, slots=True)
class Entity:
    """A mention in a text. Offsets count code points, and `text` is always `source[start:end]`."""

    start: int
    end: int
    text: str
    label: str
    score: float | None
    tier: str | None = field(default=None, repr=False)  # student or teacher of a cascade, or a rule


class Tagged(NamedTuple):
    """The result for a part of a text. A text without words has no parts."""

    number: int  # of the text, from 0
    words: int
    entities: list[Entity]


class _Part(NamedTuple):
    number: int
    text: str
    starts: list[int]  # of its sentences
    words: list[list[str]]
    size: int
    plain: bool  # no word of the text has a second spelling


def tag_texts(texts: Iterable[str], tagger: Tags, style: Style) -> Iterator[Tagged]:
    """In order. Memory does not grow with the number or the length of the texts."""
    block: list[_Part] = []
    size = 0
    for part in _parts(texts, _splitter(tagger, style)):
        block.append(part)
        if (size := size + part.size) >= _BLOCK_WORDS:
            yield from _tag_block(block, tagger, style)
            block, size = [], 0
    yield from _tag_block(block, tagger, style)


def sentences_of(texts: Iterable[str], tagger: Tags | None, style: Style) -> list[Sentence]:
    """What `tag_texts` would show this tagger, but with no sentence another's context."""
    return [Sentence(s.tokens) for s in _sentences(_parts(texts, _splitter(tagger, style)), style)]


def sentence_at(offset: int, text: str, tagger: Tags, style: Style) -> Sentence:
    """The one of `sentences_of` in which an entity starts."""
    part = [part for part in _parts([text], _splitter(tagger, style)) if part.starts[0] <= offset][-1]
    return Sentence(_sentences([part], style)[bisect_right(part.starts, offset) - 1].tokens)


def _splitter(tagger: Tags | None, style: Style) -> Callable[[str], list[str]]:
    """A tagger that came with a tokenizer of its own offers it as `words`."""
    return getattr(getattr(tagger, "teacher", tagger), "words", None) or style.words


def _parts(texts: Iterable[str], split: Callable[[str], list[str]]) -> Iterator[_Part]:
    for number, text in enumerate(texts):
        starts, sentences, size = [], [], 0
        plain = SOFT_HYPHEN not in text and is_normalized("NFC", text)
        for start, end in split_sentences(text):
            if words := split(_QUOTE_MARKS.sub(" ", text[start:end])):
                starts.append(start)
                sentences.append(words)
                if (size := size + len(words)) >= _PART_WORDS:
                    yield _Part(number, text, starts, sentences, size, plain)
                    starts, sentences, size = [], [], 0
        if size:
            yield _Part(number, text, starts, sentences, size, plain)


def _sentences(parts: Iterable[_Part], style: Style) -> list[Sentence]:
    sentences = []
    for index, part in enumerate(parts):
        doc_id, as_written = str(index), part.plain and style.capitals
        sentences += [Sentence(w if as_written else list(map(style.shown, w)), doc_id) for w in part.words]
    return sentences


def _tag_block(block: list[_Part], tagger: Tags, style: Style) -> Iterator[Tagged]:
    found = iter(tagger.tag(_sentences(block, style)))
    for number, text, starts, sentences, size, _ in block:
        entities = []
        for position, words, spans in zip(starts, sentences, found):
            offsets = locate(words[: max(span.end for span in spans)], text, position) if spans else []
            for span in spans:
                start, end = offsets[span.start][0], offsets[span.end - 1][1]
                entities.append(Entity(start, end, text[start:end], span.label, span.score, span.tier))
        yield Tagged(number, size, entities)
