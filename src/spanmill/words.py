"""Splits running text into words and sentences, in the manner of the CoNLL corpora, keeping offsets."""

from collections.abc import Iterator

import regex

Offsets = list[tuple[int, int]]

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
_LETTERS = rf"[[\p{{L}}\p{{N}}]--[{_UNSPACED}]][\w--[{_UNSPACED}]]*"
_CLITIC = r"['’](?i:s|re|ve|ll|d|m)\b"
_WORD = regex.compile(
    rf"""
      https?://\S*[\w/]
    | (?:\p{{L}}\.){{2,}}                                      # U.S., e.g.
    | (?:Mrs?|Ms|Dr|Prof|St|Mt|Inc|Corp|Co|Ltd|Jr|Sr|vs)\.
    | \p{{Lu}}\.(?=\s\p{{Lu}})                                 # an initial
    | \d+(?:[.,:/]\d+)++(?!\w)                                 # 7.314,62
    | \p{{L}}{{1,6}}(?=n['’]t\b) | n['’]t\b | (?<=\w){_CLITIC}
    | {_LETTERS}(?:(?!{_CLITIC})[-&'’]{_LETTERS})*
    | \.\.\. | --
    | (?![\s\p{{Cf}}\p{{Cc}}])\X                               # any other visible character
    """,
    regex.VERBOSE | regex.VERSION1,
)
_SENTENCE_ENDS = frozenset(".!?。！？")
_CLOSERS = frozenset("\"')]”’»") | _SENTENCE_ENDS


def split_words(text: str) -> Offsets:
    """The start and end of every word and punctuation mark."""
    return [match.span() for match in _WORD.finditer(text)]


def split_sentences(text: str) -> Iterator[Offsets]:
    """The words of each sentence. One ends at a blank line, or at a full stop and what clings to it."""
    sentence: Offsets = []
    stopped = False
    for start, end in split_words(text):
        word = text[start:end]
        gap = text[sentence[-1][1] : start] if sentence else ""
        clings = not gap and (word in _CLOSERS or word.isascii())
        if (stopped and not clings) or gap.count("\n") > 1:
            yield sentence
            sentence, stopped = [], False
        sentence.append((start, end))
        stopped = word in _SENTENCE_ENDS or (stopped and word in _CLOSERS)
    if sentence:
        yield sentence
