"""What a representation is: it gives each token a vector, before any context encoder."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from spanmill.neural.words.text import Text, on_threads, take
from spanmill.spans import Ints

Vectors = Callable[[Ints], Tensor]  # from tokens, (sentence, position), to (sentence, position, width)

_BLOCK = 256  # of distinct words in tagging. One shape for all keeps a word's numbers free of its mates
_STEP = 32  # in training, since oneDNN compiles a kernel for each shape


class Representation(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        self.anchor: Tensor  # moves with the module, which may have no weights to tell its device
        self.register_buffer("anchor", torch.empty(0), persistent=False)

    def read(self, text: Text, threads: int) -> Vectors:
        """Do what is needed only once for `text`. The result holds for the present mode: train or eval."""
        raise NotImplementedError

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.as_tensor(array, device=self.anchor.device)


class Lexical(Representation):
    """Depends on the word alone. A distinct word is encoded once a batch in training, and once in tagging."""

    def codes(self, words: list[str]) -> Ints:
        """A row for each word. `forward` turns such rows into vectors."""
        raise NotImplementedError

    def read(self, text: Text, threads: int) -> Vectors:
        codes = self.codes(text.words)

        def encoded(words: Ints, step: int) -> Tensor:
            return self(codes[np.resize(words, -(-len(words) // step) * step)])[: len(words)]

        def afresh(tokens: Ints) -> Tensor:
            words, which = np.unique(text.ids[tokens], return_inverse=True)
            return take(encoded(words, _STEP), which)

        if self.training:
            return afresh
        blocks = np.split(np.arange(len(codes)), range(_BLOCK, len(codes), _BLOCK))
        table = torch.cat(on_threads(lambda words: encoded(words, _BLOCK), blocks, threads))
        return lambda tokens: take(table, text.ids[tokens])
