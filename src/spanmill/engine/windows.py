"""Cuts sentences into windows that fit an encoder. Nothing is truncated, and labels play no part."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from spanmill.spans import Ints, Sentence, bounds_of


class Window(NamedTuple):
    """The encoder reads the words from `left` to `right`; those from `start` to `end` get their tags here."""

    left: int
    start: int
    end: int
    right: int


def cut_windows(sentences: Sequence[Sentence], piece_bounds: Ints, size: int, context: int) -> list[Window]:
    """Windows of at most `size` pieces that between them tag each word once.

    Words are counted through all sentences, and word `i` has the pieces from `piece_bounds[i]` to
    `piece_bounds[i + 1]`. A window also reads up to `context` pieces of its document on each side.
    """
    bounds = bounds_of(len(sentence.tokens) for sentence in sentences).tolist()
    pieces = piece_bounds.tolist()
    windows = []
    for first, last in _documents(sentences):
        for start, end in zip(bounds[first:last], bounds[first + 1 : last + 1]):
            if start == end:
                continue
            too_long = pieces[end] - pieces[start] > size
            parts = _parts(pieces, start, end, size // 2) if too_long else [(start, end)]
            reach = (bounds[first], bounds[last]) if context else (start, end)
            wish = size if too_long else context
            windows += [_widened(pieces, a, b, reach, size, wish) for a, b in parts]
    return windows


def _documents(sentences: Sequence[Sentence]) -> Iterator[tuple[int, int]]:
    for _, run in groupby(enumerate(sentences), lambda pair: pair[1].doc_id or pair[0]):
        indices = [index for index, _ in run]
        yield indices[0], indices[-1] + 1


def _parts(pieces: list[int], start: int, end: int, size: int) -> list[tuple[int, int]]:
    parts = []
    while start < end:
        stop = min(end, max(start + 1, bisect_right(pieces, pieces[start] + size) - 1))
        parts.append((start, stop))
        start = stop
    return parts


def _widened(pieces: list[int], start: int, end: int, reach: tuple[int, int], size: int, wish: int) -> Window:
    margin = min(wish, (size - (pieces[end] - pieces[start])) // 2)
    left = bisect_left(pieces, pieces[start] - margin, reach[0], start)
    right = bisect_right(pieces, pieces[end] + margin, end, reach[1] + 1) - 1
    return Window(left, start, end, right)
