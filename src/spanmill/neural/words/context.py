"""Context encoders. Each maps (sentence, position, width) to the same shape in its own `width`.

Padding never reaches a real word.
"""

import numpy as np
import torch
from torch import Tensor, nn

from spanmill.neural.words.text import NO_HEAD, Rows, take
from spanmill.spans import Ints, bounds_of


class Convolution(nn.Module):
    """A window of five words, and a hard tanh (Collobert et al. 2011)."""

    def __init__(self, given: int, width: int) -> None:
        super().__init__()
        self.width, self.filters = width, nn.Conv1d(given, width, 5, padding=2)

    def forward(self, vectors: Tensor, rows: Rows) -> Tensor:
        vectors = vectors * torch.as_tensor(rows.real[..., None], device=vectors.device)
        return nn.functional.hardtanh(self.filters(vectors.mT)).mT


class Recurrent(nn.Module):
    """Two networks, one for each direction. On a CPU, torch's packed sequences miss the fast kernels."""

    def __init__(self, kind: type[nn.LSTM | nn.GRU], given: int, hidden: int) -> None:
        super().__init__()
        self.width = 2 * hidden
        self.forth, self.back = (kind(given, hidden, batch_first=True) for _ in range(2))

    def forward(self, vectors: Tensor, rows: Rows) -> Tensor:
        forth, back, mirror = self.both_ways(vectors, rows.lengths)
        return torch.cat([forth, take(back, mirror)], dim=2)

    def both_ways(self, vectors: Tensor, lengths: Ints) -> tuple[Tensor, Tensor, Ints]:
        """Each direction's states in its own order, and the places that turn each sentence round."""
        count, width, _ = vectors.shape
        mirror = (lengths[:, None] - 1 - np.arange(width)) % width + width * np.arange(count)[:, None]
        return self.forth(vectors)[0], self.back(take(vectors, mirror))[0], mirror


class GraphConvolution(nn.Module):
    """Each word hears itself, its head and the mean of its dependants (Marcheggiani and Titov 2017)."""

    def __init__(self, given: int, width: int) -> None:
        super().__init__()
        self.width, self.linear = width, nn.Linear(3 * given, width)

    def forward(self, vectors: Tensor, rows: Rows) -> Tensor:
        dependants = np.flatnonzero(rows.heads != NO_HEAD)
        heads = rows.heads.flat[dependants] + dependants - dependants % rows.heads.shape[1]
        heard = [_gathered(vectors, heads, dependants), _gathered(vectors, dependants, heads)]
        return self.linear(torch.cat([vectors, *heard], dim=2)).relu()


def _gathered(vectors: Tensor, sources: Ints, targets: Ints) -> Tensor:
    """At each word, the mean over the edges that end there. Unlike a scatter, bags sum in a fixed order."""
    flat = vectors.flatten(0, 1).float()
    edges = sources[np.argsort(targets, kind="stable")], bounds_of(np.bincount(targets, minlength=len(flat)))
    order, bounds = (torch.as_tensor(array, device=vectors.device) for array in edges)
    return nn.functional.embedding_bag(order, flat, bounds[:-1], mode="mean").view_as(vectors)
