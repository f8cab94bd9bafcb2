"""From our words to an encoder's pieces, and from windows of words to padded arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from tokenizers import Tokenizer

from spanmill.engine.windows import cut_windows
from spanmill.spans import Ints, Mask, Sentence, bounds_of, concatenated_ranges, distinct_words

NO_WORD, LOWER, TITLE, UPPER, MIXED, NO_LETTERS = CASES = range(6)
MAX_WORD_PIECES = 24  # a word is tagged by its first piece, so the tail of an endless one can go


@dataclass(frozen=True)
class Reader:
    """How one encoder reads."""

    tokenizer: Tokenizer
    padding: int
    unknown: int
    window: int  # in pieces
    context: int

    def __post_init__(self) -> None:
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.tokenizer.encode_special_tokens = True  # text such as [SEP] in a user's sentence is text

    def special_pieces(self) -> tuple[list[int], list[int]]:
        """What the encoder expects before and after a text."""
        probe = self.tokenizer.encode(["a"], is_pretokenized=True)
        inner = [position for position, word in enumerate(probe.word_ids) if word is not None]
        return probe.ids[: inner[0]], probe.ids[inner[-1] + 1 :]

    def split(self, words: list[str], limit: int) -> list[list[int]]:
        """Every word gets at least one piece, even one that the tokenizer drops, such as a lone accent."""
        encoded = self.tokenizer.encode_batch_fast(
            [[word] for word in words], is_pretokenized=True, add_special_tokens=False
        )
        return [encoding.ids[:limit] or [self.unknown] for encoding in encoded]


@dataclass(frozen=True)
class Batch:
    pieces: Ints  # (window, position)
    cases: Ints  # (window, position)
    real: Mask  # (window, position); the rest is padding
    firsts: Ints  # of each tagged word, its first piece's place in the flattened batch
    words: Ints  # the tagged words' places in the whole input
    lengths: list[int]  # tagged words per window


def letter_case(word: str) -> int:
    if word.islower():
        return LOWER
    if word.isupper() and len(word) > 1:
        return UPPER
    if word.lower() == word.upper():
        return NO_LETTERS
    return TITLE if word[0].isupper() else MIXED


class Windows:
    """Sentences as an encoder reads them. `lengths` has each window's size in pieces."""

    def __init__(self, sentences: Sequence[Sentence], reader: Reader) -> None:
        self.padding, (self.opening, self.closing) = reader.padding, reader.special_pieces()
        specials = len(self.opening) + len(self.closing)
        room = reader.window - specials
        distinct, words = distinct_words(sentences)

        split = reader.split(distinct, min(MAX_WORD_PIECES, room // 2))
        table, table_bounds = np.fromiter(chain.from_iterable(split), np.int64), bounds_of(map(len, split))
        counts = np.diff(table_bounds)[words]
        self.pieces = table[concatenated_ranges(table_bounds[words], table_bounds[words + 1])]
        self.cases = np.repeat(np.fromiter(map(letter_case, distinct), np.int64)[words], counts)
        self.piece_bounds = bounds_of(counts)
        cut = cut_windows(sentences, self.piece_bounds, room, reader.context)
        self.windows = np.array(cut, np.int64).reshape(-1, 4)
        self.lengths = (
            self.piece_bounds[self.windows[:, 3]] - self.piece_bounds[self.windows[:, 0]] + specials
        )

    def batch(self, items: Ints, width: int | None = None) -> Batch:
        """These windows, padded to `width`, or else to the longest."""
        left, start, end, right = self.windows[items].T
        lengths = self.lengths[items][:, None]
        positions = np.arange(width or lengths.max())
        closing = lengths - len(self.closing)
        text = (len(self.opening) <= positions) & (positions < closing)
        read = concatenated_ranges(self.piece_bounds[left], self.piece_bounds[right])
        pieces, cases = np.full(text.shape, self.padding), np.full(text.shape, NO_WORD)
        pieces[text], cases[text] = self.pieces[read], self.cases[read]
        pieces[:, : len(self.opening)] = self.opening
        pieces[(closing <= positions) & (positions < lengths)] = self.closing * len(items)
        words = concatenated_ranges(start, end)
        shifts = np.arange(len(items)) * len(positions) + len(self.opening) - self.piece_bounds[left]
        firsts = self.piece_bounds[words] + np.repeat(shifts, end - start)
        return Batch(pieces, cases, positions < lengths, firsts, words, (end - start).tolist())
