"""Representations with a column for each frequent word. Nothing in them is learned."""

import numpy as np
import torch
from torch import Tensor

from spanmill.neural.words.lexicon import RESERVED, Lexicon, plain
from spanmill.neural.words.representation import Representation, Vectors
from spanmill.neural.words.text import Text
from spanmill.spans import Floats, Ints

COLUMNS = 1000  # the last is for all other words


class OneHot(Representation):
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.numbers = lexicon, lexicon.numbers(lambda word: [plain(word)], least=2)
        super().__init__(min(COLUMNS, len(self.numbers) + 1))

    def weights(self, text: Text) -> Floats:
        """What stands in each token's column."""
        return np.ones(len(text.ids))

    def read(self, text: Text, threads: int) -> Vectors:
        numbers = np.array([self.numbers.get(plain(word), np.inf) for word in text.words])
        columns = np.minimum(numbers - len(RESERVED), self.width - 1).astype(np.int64)[text.ids]
        weights = self.weights(text).astype(np.float32)

        def vectors(tokens: Ints) -> Tensor:
            hot = self.tensor(columns[tokens, None]) == torch.arange(self.width, device=self.anchor.device)
            return hot * self.tensor(weights[tokens, None])

        return vectors


class TfIdf(OneHot):
    """A sentence counts as a document. The inverse frequency is smoothed, as by scikit-learn."""

    def weights(self, text: Text) -> Floats:
        numbers: dict[str, int] = {}
        forms = np.array([numbers.setdefault(plain(word), len(numbers)) for word in text.words])[text.ids]
        sentences = np.repeat(np.arange(len(text.sentences)), np.diff(text.bounds))
        _, pair, counts = np.unique(sentences * len(numbers) + forms, return_inverse=True, return_counts=True)
        holding = np.array([self.lexicon.sentences_with.get(form, 0) for form in numbers])
        return counts[pair] * (1 + np.log((1 + self.lexicon.sentences) / (1 + holding)))[forms]
