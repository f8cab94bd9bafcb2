"""From our words to an encoder's pieces, and from windows of words to padded tensors."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import torch
from torch import Tensor

from spanmill.engine.windows import cut_windows
from spanmill.spans import Ints, Sentence, bounds_of, concatenated_ranges, distinct_words

NO_WORD, LOWER, TITLE, UPPER, MIXED, NO_LETTERS = CASES = range(6)
MAX_WORD_PIECES = 24  # a word is tagged by its first piece, so the tail of an endless one can go


@dataclass(frozen=True)
class Batch:
    pieces: Tensor  # (window, position)
    cases: Tensor  # (window, position)
    mask: Tensor | None  # None where no window is padded
    firsts: Tensor  # of each tagged word, its first piece's place in the flattened batch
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


def is_uncased(tokenizer: Any) -> bool:
    return tokenizer.tokenize("Paris") == tokenizer.tokenize("paris")


class Windows:
    """Sentences as an encoder reads them. `lengths` has each window's size in pieces."""

    def __init__(self, sentences: Sequence[Sentence], tokenizer: Any, size: int, context: int) -> None:
        self.opening, self.closing = _special_pieces(tokenizer)
        self.padding = tokenizer.pad_token_id or 0
        specials = len(self.opening) + len(self.closing)
        distinct, words = distinct_words(sentences)

        split = _split_words(distinct, tokenizer, min(MAX_WORD_PIECES, (size - specials) // 2))
        table, table_bounds = np.fromiter(chain.from_iterable(split), np.int64), bounds_of(map(len, split))
        counts = np.diff(table_bounds)[words]
        self.pieces = table[concatenated_ranges(table_bounds[words], table_bounds[words + 1])]
        self.cases = np.repeat(np.fromiter(map(letter_case, distinct), np.int64)[words], counts)
        self.piece_bounds = bounds_of(counts)
        cut = cut_windows(sentences, self.piece_bounds, size - specials, context)
        self.windows = np.array(cut, np.int64).reshape(-1, 4)
        self.lengths = (
            self.piece_bounds[self.windows[:, 3]] - self.piece_bounds[self.windows[:, 0]] + specials
        )

    def batch(self, items: Ints, device: torch.device) -> Batch:
        left, start, end, right = self.windows[items].T
        lengths = self.lengths[items]
        pieces = np.full((len(items), lengths.max()), self.padding)
        cases = np.full(pieces.shape, NO_WORD)
        for row, (first, last) in enumerate(zip(self.piece_bounds[left], self.piece_bounds[right])):
            pieces[row, : lengths[row]] = [*self.opening, *self.pieces[first:last], *self.closing]
            cases[row, len(self.opening) :][: last - first] = self.cases[first:last]
        words = concatenated_ranges(start, end)
        shifts = np.arange(len(items)) * pieces.shape[1] + len(self.opening) - self.piece_bounds[left]
        real = np.arange(pieces.shape[1]) < lengths[:, None]
        return Batch(
            pieces=torch.as_tensor(pieces, device=device),
            cases=torch.as_tensor(cases, device=device),
            mask=None if real.all() else torch.as_tensor(real, device=device).long(),
            firsts=torch.as_tensor(self.piece_bounds[words] + np.repeat(shifts, end - start), device=device),
            words=words,
            lengths=(end - start).tolist(),
        )


def _split_words(words: list[str], tokenizer: Any, limit: int) -> list[list[int]]:
    """Every word gets at least one piece, even one that the tokenizer drops, such as a lone accent."""
    if not words:
        return []
    options = {"is_split_into_words": True, "add_special_tokens": False, "return_attention_mask": False}
    encoded = tokenizer([[word] for word in words], **options, verbose=False)
    unknown = tokenizer.unk_token_id or 0
    return [pieces[:limit] or [unknown] for pieces in encoded["input_ids"]]


def _special_pieces(tokenizer: Any) -> tuple[list[int], list[int]]:
    """What this encoder expects before and after a text."""
    probe = tokenizer(["a"], is_split_into_words=True)
    inner = [position for position, word in enumerate(probe.word_ids()) if word is not None]
    return probe["input_ids"][: inner[0]], probe["input_ids"][inner[-1] + 1 :]
