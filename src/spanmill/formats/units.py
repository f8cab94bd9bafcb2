"""Browsers count offsets in UTF-16 units, and some tools count CRLF as one. Finds out what a file did."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import get_args

from spanmill.formats.options import Unit
from spanmill.formats.records import Mention, Record
from spanmill.words import split_words

UNITS: tuple[Unit, ...] = get_args(Unit)
REASONS = {
    "utf-16": "offsets in UTF-16 units",
    "crlf": "offsets with CRLF as one character",
    "utf-16-crlf": "offsets in UTF-16 units with CRLF as one character",
}
_ASTRAL = "[\U00010000-\U0010ffff]"
_UNEVEN = {
    "code-points": re.compile("(?!)"),
    "utf-16": re.compile(_ASTRAL),
    "crlf": re.compile("\r\n"),
    "utf-16-crlf": re.compile(f"{_ASTRAL}|\r\n"),
}
Edges = tuple[int, int]


def depends_on_unit(text: str) -> bool:
    return "\r\n" in text or not (text.isascii() or _UNEVEN["utf-16"].search(text) is None)


def in_code_points(text: str, mentions: Sequence[Mention], unit: Unit) -> list[Edges]:
    """An offset in the middle of a character becomes -1."""
    passed, shifts, halves = [], [0], set()
    for match in _UNEVEN[unit].finditer(text):
        shifts.append(shifts[-1] + (-1 if match[0] == "\r\n" else 1))
        passed.append(match.end() + shifts[-1])
        halves.add(None if match[0] == "\r\n" else passed[-1] - 1)

    def moved(offset: int) -> int:
        return -1 if offset in halves else offset - shifts[bisect_right(passed, offset)]

    return [(moved(mention.start), moved(mention.end)) for mention in mentions]


def agrees(text: str, edges: Edges, mention: Mention) -> bool:
    """Whether these offsets lie in the text and cover the stated words, white space aside."""
    if not 0 <= edges[0] < edges[1] <= len(text):
        return False
    covered = text[edges[0] : edges[1]]
    if mention.stated is None or mention.stated == covered:
        return True
    found, stated = squeezed(covered), squeezed(mention.stated)
    if mention.gapped:
        rest = iter(found)
        return (found[:1], found[-1:]) == (stated[:1], stated[-1:]) and all(c in rest for c in stated)
    return found == stated


def squeezed(text: str) -> str:
    """Label Studio spells a line break in a span's text as a backslash and an n."""
    return "".join(text.replace("\\n", "").split())


def find_unit(records: Sequence[Record]) -> Unit:
    """The unit under which one file's spans best fit their stated words, or else the edges of words."""
    telling = [r for r in records if not (r.unit or r.dropped) and r.mentions and depends_on_unit(r.text)]
    readings = {unit: [in_code_points(r.text, r.mentions, unit) for r in telling] for unit in UNITS}
    misfit = {unit: sum(map(count_misfits, telling, readings[unit])) for unit in UNITS}
    best, *rivals = (unit for unit in UNITS if misfit[unit] == min(misfit.values()))
    for rival in rivals:
        for record, ours, theirs in zip(telling, readings[best], readings[rival]):
            for mention, *both in zip(record.mentions, ours, theirs):
                one, other = (record.text[start:end].strip() for start, end in both)
                if one != other and mention.stated is None and record.tokens is None:
                    raise record.source.error(
                        mention.line or record.line,
                        f"the span {mention.start}-{mention.end} is {one[:60]!r} if offsets count {best}, "
                        f"and {other[:60]!r} if they count {rival}. Name the unit with --offsets "
                        "(`offsets` in Python and params.yaml).",
                    )
    return best


def count_misfits(record: Record, readings: list[Edges]) -> int:
    text, total = record.text, 0
    for mention, (start, end) in zip(record.mentions, readings):
        if not agrees(text, (start, end), mention):
            total += 4
        elif mention.stated is None:
            total += text[start].isspace() + text[end - 1].isspace()
            total += 2 * (splits_word(text, start) + splits_word(text, end))
    return total


def splits_word(text: str, position: int) -> bool:
    """Scripts without spaces have no edges that could tell."""
    pair = text[max(0, position - 1) : position + 1]
    return len(pair) == 2 and pair.isalnum() and len(split_words(pair)) == 1
