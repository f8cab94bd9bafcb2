"""Decoders that give every span a type or none: by a biaffine product, or in layers."""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from spanmill.neural.words.context import Recurrent
from spanmill.neural.words.text import Rows, take
from spanmill.spans import Ints, Mask, SpanArray
from spanmill.taggers.neural.decoders.base import Types
from spanmill.taggers.neural.decoders.nested.base import DROPOUT, HIDDEN, Found, SpanDecoder, as_array, beside

_LAYERS_WITH_LSTM = 4
_RARE = -4.0  # the first score of each type, since few spans are mentions


class Chart(SpanDecoder):
    """Type 0 is none."""

    one_type_an_extent = True

    def scores(self, vectors: Tensor, rows: Rows, lasts: Ints, real: Mask) -> Tensor:
        """(row, first word, length - 1, type), for the spans of `band`."""
        raise NotImplementedError

    def logits(self, vectors: Tensor, rows: Rows) -> tuple[Tensor, Mask]:
        lasts, real = self.band(rows)
        return nn.functional.pad(self.scores(vectors, rows, lasts, real).float() + _RARE, (1, 0)), real

    def loss(self, vectors: Tensor, rows: Rows, gold: SpanArray) -> Tensor:
        logits, real = self.logits(vectors, rows)
        types = np.where(real, 0, -1).reshape(rows.real.size, -1)
        types[gold.starts, gold.ends - gold.starts - 1] = 1 + gold.codes
        wanted = beside(logits, types.ravel())
        return nn.functional.cross_entropy(logits.flatten(0, 2), wanted, ignore_index=-1, reduction="sum")

    def forward(self, vectors: Tensor, rows: Rows) -> Found:
        logits, real = self.logits(vectors, rows)
        best = logits.softmax(dim=3).max(dim=3)
        sure, types = np.where(real, as_array(best.values), 1), best.indices.cpu().numpy() * real
        starts, extra = np.nonzero(types.reshape(rows.real.size, -1))
        return Found(starts, starts + extra + 1, types[types > 0] - 1, sure[types > 0], sure.min(axis=(1, 2)))


class Ends(nn.Module):
    """Scores of a span from its first and last word, by a biaffine product, and from its length."""

    def __init__(self, width: int, columns: int, longest: int) -> None:
        super().__init__()
        self.sides = nn.Sequential(nn.Linear(width, 2 * HIDDEN), nn.GELU(), nn.Dropout(DROPOUT))
        self.product = nn.Linear(HIDDEN, columns * (HIDDEN + 1))
        self.of_length = nn.Parameter(torch.zeros(longest, columns))

    def forward(self, vectors: Tensor, lasts: Ints) -> Tensor:
        first, last = self.sides(vectors).chunk(2, dim=2)
        maps = self.product(first).unflatten(2, (HIDDEN + 1, -1))
        linear = take(last, lasts) @ maps[:, :, 1:] / HIDDEN**0.25
        return linear + maps[:, :, :1] + self.of_length[: lasts.shape[2]]


class Biaffine(Chart):
    """Yu et al. 2020."""

    def __init__(self, width: int, types: Types) -> None:
        super().__init__(types)
        self.ends = Ends(width, len(types.labels), types.longest)

    def scores(self, vectors: Tensor, rows: Rows, lasts: Ints, real: Mask) -> Tensor:
        return self.ends(vectors, lasts)


class Pyramid(Chart):
    """Layer n has a vector for each span of n words, from two neighbours below it (Wang et al. 2020)."""

    def __init__(self, width: int, types: Types) -> None:
        super().__init__(types)
        self.entry = nn.Linear(width, HIDDEN)
        self.norm, self.dropout = nn.LayerNorm(HIDDEN), nn.Dropout(DROPOUT)
        self.lstm = Recurrent(nn.LSTM, HIDDEN, HIDDEN // 2)
        self.merge = nn.Sequential(nn.Linear(2 * HIDDEN, HIDDEN), nn.GELU())
        self.classify = nn.Linear(HIDDEN, len(types.labels))

    def scores(self, vectors: Tensor, rows: Rows, lasts: Ints, real: Mask) -> Tensor:
        layers: list[Tensor] = []
        for height in range(lasts.shape[2]):
            if layers:
                below = layers[-1]
                states = self.merge(torch.cat([below, below.roll(-1, dims=1)], dim=2))
            else:
                states = self.entry(vectors)
            states = self.norm(states)
            if height < _LAYERS_WITH_LSTM:
                states = states + self.lstm(self.dropout(states), replace(rows, real=real[..., height]))
            layers.append(states)
        return self.classify(self.dropout(torch.stack(layers, dim=2)))
