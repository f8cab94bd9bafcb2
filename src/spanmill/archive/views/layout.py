"""Cuts a document into text, page breaks and well-nested openings and closings of its entities."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from spanmill.archive.views.document import Document, Mark


class Page(NamedTuple):
    number: int


class Open(NamedTuple):
    mark: Mark
    resumed: bool = False


class Close(NamedTuple):
    mark: Mark
    unfinished: bool = False


def lay_out(document: Document) -> Iterator[str | Page | Open | Close]:
    """An entity that outlasts the one it began in is closed with that one, and opened again."""
    text = document.text or ""
    pages = defaultdict(list)  # empty pages share an offset
    for number, start in enumerate(document.page_starts or [], 1):
        pages[start].append(Page(number))
    waiting = sorted(document.marks, key=lambda mark: (-mark.start, mark.end))  # the next one is last
    cuts = {0, len(text), *pages, *(mark.start for mark in waiting), *(mark.end for mark in waiting)}
    opened: list[Mark] = []
    for here, following in pairwise([*sorted(cuts), max(cuts)]):
        unfinished = []
        while any(mark.end <= here for mark in opened):
            mark = opened.pop()
            yield Close(mark, unfinished=mark.end > here)
            if mark.end > here:
                unfinished.append(mark)
        yield from pages.get(here, [])
        for mark in reversed(unfinished):
            opened.append(mark)
            yield Open(mark, resumed=True)
        while waiting and waiting[-1].start == here:
            opened.append(waiting.pop())
            yield Open(opened[-1])
        yield text[here:following]
