"""Representations that read a word's characters, or its sounds."""

from collections.abc import Callable, Hashable, Sequence
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from spanmill.neural.words.context import Recurrent
from spanmill.neural.words.lexicon import PADDING, RESERVED, UNKNOWN, Lexicon
from spanmill.neural.words.representation import Lexical
from spanmill.neural.words.text import take
from spanmill.spans import Ints

START, END = "<start>", "<end>"
_LETTER_WIDTH = 32
_LONGEST = 24  # in symbols, with the marks at both ends; a longer word loses its middle
_STEP = 4


class Alphabet(nn.Module):
    """Spells words as symbols, each of which has a vector."""

    def __init__(
        self, spell: Callable[[str], Sequence[str]], numbers: dict[Hashable, int], table: nn.Embedding
    ) -> None:
        super().__init__()
        self.spell, self.numbers, self.table, self.width = spell, numbers, table, table.embedding_dim

    @classmethod
    def of_letters(cls, lexicon: Lexicon) -> Self:
        numbers = lexicon.numbers(lambda word: [START, *word, END], least=2)
        return cls(list, numbers, nn.Embedding(len(RESERVED) + len(numbers), _LETTER_WIDTH, PADDING))

    def codes(self, words: list[str]) -> Ints:
        codes = np.full((len(words), _LONGEST), PADDING)
        for row, word in zip(codes, words):
            symbols = [START, *self.spell(word), END]
            del symbols[_LONGEST // 2 : -_LONGEST // 2]
            row[: len(symbols)] = [self.numbers.get(symbol, UNKNOWN) for symbol in symbols]
        return codes

    def forward(self, codes: Ints) -> tuple[Tensor, Ints]:
        """(word, symbol, width), and the words' lengths. Tagging keeps one shape for all blocks."""
        lengths = (codes != PADDING).sum(axis=1)
        width = -(-lengths.max() // _STEP) * _STEP if self.training else _LONGEST
        return self.table(torch.as_tensor(codes[:, :width], device=self.table.weight.device)), lengths


class Spelt(Lexical):
    def __init__(self, alphabet: Alphabet, width: int) -> None:
        super().__init__(width)
        self.alphabet = alphabet

    def codes(self, words: list[str]) -> Ints:
        return self.alphabet.codes(words)


class CharacterCnn(Spelt):
    """The maximum of each filter over the word (Ma and Hovy 2016), then a highway layer (Kim et al. 2016)."""

    def __init__(self, alphabet: Alphabet, width: int) -> None:
        super().__init__(alphabet, width)
        self.filters = nn.Linear(3 * alphabet.width, width)
        self.highway = nn.Linear(width, 2 * width)

    def forward(self, codes: Ints) -> Tensor:
        symbols, lengths = self.alphabet(codes)
        windows = torch.cat([symbols[:, :-2], symbols[:, 1:-1], symbols[:, 2:]], dim=2)
        beyond = np.arange(windows.shape[1]) >= np.maximum(lengths - 2, 1)[:, None]
        pooled = self.filters(windows).masked_fill(self.tensor(beyond[..., None]), -torch.inf).amax(1).tanh()
        changed, gate = self.highway(pooled).chunk(2, dim=1)
        return torch.lerp(pooled, changed.relu(), (gate - 2).sigmoid())  # the gate starts nearly shut


class CharacterLstm(Spelt):
    """The last state of an LSTM in each direction (Lample et al. 2016)."""

    def __init__(self, alphabet: Alphabet, width: int) -> None:
        super().__init__(alphabet, width // 2 * 2)
        self.lstm = Recurrent(nn.LSTM, alphabet.width, width // 2)

    def forward(self, codes: Ints) -> Tensor:
        symbols, lengths = self.alphabet(codes)
        last = np.arange(len(codes)) * symbols.shape[1] + lengths - 1
        forth, back, _ = self.lstm.both_ways(symbols, lengths)
        return torch.cat([take(forth, last), take(back, last)], dim=1)
