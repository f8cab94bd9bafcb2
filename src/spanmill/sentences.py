"""Finds where sentences end in running text, whether its lines are sentences, paragraphs or wrapped."""

from collections.abc import Iterator

import regex

from spanmill.words import ABBREVIATION, ITEM_NUMBER

MAX_SENTENCE = 4000  # characters; a run-on text is cut where that does the least harm
_CLOSERS = r"\"')\]”’»*_"
_END = regex.compile(
    rf"""
      (?P<blank>(?>\r\n|[\n\r])[^\S\n\r]*+[\n\r]\s*+|[\f\u2029]\s*+)
    | (?P<line>\r\n|[\n\r\x85\u2028])
    | [。！？।؟]++[{_CLOSERS}」』]*+
    | (?P<stop>[.!?]++)(?:[ {_CLOSERS}]{{0,6}}(?=[\r\n])|[{_CLOSERS}]*+(?=\s))
    """,
    regex.VERBOSE,
)
# Matched backwards from a full stop.
_NO_END = regex.compile(rf"(?r)(?<!\w)(?:{ABBREVIATION}|(?:\p{{Lu}}|No|Fig|al|cf|approx)\.)|{ITEM_NUMBER}")
_NEXT_WORD = regex.compile(r"[\s>]*+(\S{1,40})")
_PROSE = regex.compile(r"(?<!\S)\p{Ll}{2}")
_BULLET = regex.compile(r"[-*•#|]+|\d+[.)]")
_SAFE_CUTS = [regex.compile(f"(?r){cut}") for cut in (r"(?<=\s\p{Ll}+\s)(?=\p{Ll})", r"[\n;,]\s", r"\s")]
_NARROWEST, _WIDEST = 25, 130  # lines that were wrapped, in characters


def split_sentences(text: str) -> Iterator[tuple[int, int]]:
    """Consecutive slices that cover the text. Some hold nothing but white space."""
    start = 0
    for end in _ends(text):
        while end - start > MAX_SENTENCE:
            cut = _safe_cut(text, start)
            yield start, cut
            start = cut
        if end > start:
            yield start, end
            start = end


def _ends(text: str) -> Iterator[int]:
    for match in _END.finditer(text):
        kind = match.lastgroup
        if kind == "stop" and _goes_on(text, match):
            continue
        if kind == "line" and _is_wrapped(text, *match.span()):
            continue
        yield match.end()
    yield len(text)


def _goes_on(text: str, stop: "regex.Match[str]") -> bool:
    if stop["stop"] == "." and _NO_END.match(text, 0, stop.start() + 1):
        return True
    following = _NEXT_WORD.match(text, stop.end())
    return stop[0] != "." and following is not None and following[1][0].islower()  # "Go!" she said


def _is_wrapped(text: str, start: int, end: int) -> bool:
    """Whether a line break is there only because the next word did not fit."""
    if not (following := _NEXT_WORD.match(text, end)) or _BULLET.fullmatch(word := following[1]):
        return False
    if word[0].islower():
        return True
    before = text[max(0, start - 3 * _WIDEST) : start].splitlines()[-2:]
    if not before or len(line := before[-1]) < _NARROWEST or not _PROSE.search(line):
        return False
    width = max(map(len, before + text[end : end + 3 * _WIDEST].splitlines()[:2]))
    return width <= _WIDEST and len(line) + 1 + len(word) > 0.8 * width


def _safe_cut(text: str, start: int) -> int:
    """Best between two words in lower case, where a name is least likely."""
    cuts = (cut.search(text, start + MAX_SENTENCE // 2, start + MAX_SENTENCE) for cut in _SAFE_CUTS)
    return next((cut.end() for cut in cuts if cut), start + MAX_SENTENCE)
