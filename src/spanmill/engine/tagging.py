"""Tags sentences with an encoder, whichever back end runs it."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from spanmill.chain import Chains, decode_chains
from spanmill.engine.pieces import Batch, Reader, Windows
from spanmill.spans import Floats, Ints, Sentence, Span, bounds_of, concatenated_ranges


class Backend(Protocol):
    """Gives a window the same numbers, to the bit, whatever else is in its batch."""

    def batches(self, lengths: Ints) -> list[tuple[Ints, int]]:
        """As `even_batches`."""

    def emissions(self, batch: Batch) -> Floats:
        """(tagged word, tag), computed on the calling thread alone."""


@dataclass(frozen=True, eq=False)
class EncoderTagger:
    reader: Reader
    backend: Backend
    tags: tuple[str, ...]
    moves: Floats  # as in `chain`
    threads: int  # each runs whole batches, so their number changes no result

    def tag(self, sentences: Sequence[Sentence]) -> list[tuple[Span, ...]]:
        return self.weigh(sentences).spans.to_spans()

    def weigh(self, sentences: Sequence[Sentence]) -> Chains:
        """Gather every word's emissions first, so that a mention across two windows is found once, whole."""
        bounds = bounds_of(len(sentence.tokens) for sentence in sentences)
        read, words = (sentences, np.arange(bounds[-1])) if self.reader.context else _distinct(sentences)
        return decode_chains(self.emissions(Windows(read, self.reader))[words], self.moves, self.tags, bounds)

    def emissions(self, windows: Windows) -> Floats:
        return by_word(self.backend, windows, len(self.tags), self.threads)


def by_word(backend: Backend, windows: Windows, columns: int, threads: int) -> Floats:
    """What `backend` gives each word, as (word, column)."""
    table = np.empty((len(windows.piece_bounds) - 1, columns), np.float32)

    def fill(items_and_width: tuple[Ints, int]) -> None:
        batch = windows.batch(*items_and_width)
        table[batch.words] = backend.emissions(batch)

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(fill, backend.batches(windows.lengths)))
    return table


def _distinct(sentences: Sequence[Sentence]) -> tuple[list[Sentence], Ints]:
    """Each sentence once, since footers and signatures repeat, and where in those each given word is."""
    index_of: dict[tuple[str, ...], int] = {}
    which = np.array([index_of.setdefault(tuple(s.tokens), len(index_of)) for s in sentences], np.int64)
    bounds = bounds_of(map(len, index_of))
    return list(map(Sentence, index_of)), concatenated_ranges(bounds[which], bounds[which + 1])
