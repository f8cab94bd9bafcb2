"""Representations that look a word up in a table, learned or pretrained."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from spanmill.files import read_json, write_json
from spanmill.neural.words.lexicon import RESERVED, UNKNOWN, Lexicon, plain
from spanmill.neural.words.representation import Lexical
from spanmill.spans import Floats, Ints

_SPREAD = 0.5  # of the numbers in a vector, so that no representation drowns the others
_HIDDEN_SHARE = 0.05  # of pretrained vectors in training, so that the network copes with words that lack one


class Learned(Lexical):
    """A learned vector for each `feature` of a word that occurs `least` times, and one for all others."""

    def __init__(self, lexicon: Lexicon, feature: Callable[[str], Hashable], least: int, width: int) -> None:
        super().__init__(width)
        self.feature, self.numbers = feature, lexicon.numbers(lambda word: [feature(word)], least)
        self.table = nn.Embedding(len(RESERVED) + len(self.numbers), width)
        nn.init.normal_(self.table.weight, std=_SPREAD)

    def codes(self, words: list[str]) -> Ints:
        return np.array([self.numbers.get(self.feature(word), UNKNOWN) for word in words], np.int64)

    def forward(self, codes: Ints) -> Tensor:
        return self.table(self.tensor(codes))


@dataclass(frozen=True, eq=False)
class WordVectors:
    """All of a pretrained table, so that a model has vectors for words that training never showed it."""

    rows: dict[str, int]  # several words may share one
    table: Tensor  # in fp16, on the CPU

    @classmethod
    def standardised(cls, rows: dict[str, int], table: Floats) -> Self:
        """Centred, and all of one length, so that the same settings suit any source."""
        centred = torch.from_numpy(table - table.mean(axis=0, dtype=np.float64).astype(np.float32))
        nn.functional.normalize(centred, out=centred).mul_(_SPREAD * table.shape[1] ** 0.5)
        return cls(rows, centred.half())

    def row(self, word: str) -> int:
        """As it is written, or else in another case. -1 if the table has neither."""
        spellings = (word, word.title(), word.lower(), plain(word))
        return next((self.rows[spelling] for spelling in spellings if spelling in self.rows), -1)

    def save(self, folder: Path) -> None:
        write_json(folder / "vectors.json", list(self.rows))
        rows = torch.tensor(list(self.rows.values()), dtype=torch.int32)
        save_file({"rows": rows, "table": self.table}, folder / "vectors.safetensors")

    @classmethod
    def load(cls, folder: Path) -> Self:
        arrays = load_file(folder / "vectors.safetensors")
        return cls(dict(zip(read_json(folder / "vectors.json"), arrays["rows"].tolist())), arrays["table"])


class Pretrained(Lexical):
    """Frozen, so that seen and unseen words stay alike. A word without a vector gets zeros."""

    def __init__(self, vectors: WordVectors) -> None:
        super().__init__(vectors.table.shape[1])
        self.vectors, self.hide = vectors, nn.Dropout(_HIDDEN_SHARE)

    def codes(self, words: list[str]) -> Ints:
        return np.array([self.vectors.row(word) for word in words], np.int64)

    def forward(self, codes: Ints) -> Tensor:
        found = self.vectors.table[torch.from_numpy(codes)].to(self.anchor)
        return found * self.hide(self.tensor(codes[:, None] >= 0).float())
