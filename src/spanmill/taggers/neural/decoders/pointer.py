"""A pointer network (Zhai et al. 2017): from a segment's first word, point at its last, then name its type.

A word outside any mention is a segment of its own, of type 0.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from spanmill.chain import FORBIDDEN, Chains
from spanmill.neural.words.text import Rows, take
from spanmill.spans import Floats, Ints, Sentence, SpanArray, concatenated_ranges
from spanmill.taggers.neural.decoders.base import TokenDecoder, Types, least_of_each

_STATE = 96


class Pointer(TokenDecoder):
    """Targets and findings are, for a segment's first word, its length and type; the others have length 0."""

    def __init__(self, width: int, types: Types) -> None:
        super().__init__()
        self.labels, self.longest = tuple(types.labels), types.longest
        self.history = nn.GRU(width, _STATE, batch_first=True)  # reads the first word of each segment
        self.query, self.key = nn.Linear(_STATE + width, _STATE), nn.Linear(width, _STATE)
        self.distance = nn.Parameter(torch.zeros(types.longest, _STATE))
        self.attention = nn.Parameter(torch.randn(_STATE) / _STATE**0.5)
        self.classify = nn.Linear(_STATE + 2 * width, 1 + len(types.labels))

    def targets(self, mentions: SpanArray, sentences: Sequence[Sentence]) -> Ints:
        mentions, targets = mentions.outermost(), np.tile([1, 0], (mentions.bounds[-1], 1))
        targets[concatenated_ranges(mentions.starts, mentions.ends)] = 0
        targets[mentions.starts] = np.column_stack([mentions.ends - mentions.starts, 1 + mentions.codes])
        return targets

    def loss(self, vectors: Tensor, rows: Rows, targets: Ints) -> Tensor:
        opens = rows.real & (targets[..., 0] > 0)
        order = np.argsort(~opens, axis=1, kind="stable")  # each sentence's segments come first
        states, _ = self.history(take(vectors, order + opens.shape[1] * np.arange(len(opens))[:, None]))
        states = take(states, np.flatnonzero(np.take_along_axis(opens, order, axis=1)))
        starts, (lengths, types) = np.flatnonzero(opens), targets[opens].T
        openings = torch.cat([states, take(vectors, starts)], dim=1)
        gold = torch.as_tensor(np.stack([lengths - 1, types]), device=vectors.device)
        pointing = cross_entropy(
            self._ends(openings, self.key(vectors), starts, rows), gold[0], reduction="sum"
        )
        naming = cross_entropy(self._types(openings, vectors, starts + lengths - 1), gold[1], reduction="sum")
        return pointing + naming

    def forward(self, vectors: Tensor, rows: Rows) -> Tensor:
        """Greedy. A third column has each segment's probability. A finished row stays at its last word."""
        found, keys, state = np.zeros((rows.real.size, 3), np.float32), self.key(vectors), None
        here = rows.real.shape[1] * np.arange(len(rows.real))
        stops = here + rows.lengths
        while (active := here < stops).any():
            starts = np.minimum(here, stops - 1)
            first = take(vectors, starts)
            _, state = self.history(first[:, None], state)
            openings = torch.cat([state[0], first], dim=1)
            sure_of_end, ahead = self._ends(openings, keys, starts, rows).softmax(dim=1).cpu().max(dim=1)
            here = starts + ahead.numpy() + 1
            sure_of_type, types = self._types(openings, vectors, here - 1).softmax(dim=1).cpu().max(dim=1)
            segments = np.column_stack([here - starts, types, sure_of_end * sure_of_type])
            found[starts[active]] = segments[active]
        return torch.from_numpy(found).view(*rows.real.shape, 3)

    def decode(self, found: Floats, sentences: Sequence[Sentence], bounds: Ints) -> Chains:
        lengths, types = found[:, :2].T.astype(np.int64)
        starts = np.flatnonzero(types)
        ends, scores = starts + lengths[starts], found[starts, 2]
        spans = SpanArray(bounds, starts, ends, types[starts] - 1, self.labels, scores)
        return Chains(spans, least_of_each(np.where(lengths > 0, found[:, 2], 1), bounds))

    def _ends(self, openings: Tensor, keys: Tensor, starts: Ints, rows: Rows) -> Tensor:
        """(segment, length - 1): additive attention over the words from each start on."""
        sentences, positions = np.divmod(starts, rows.real.shape[1])
        beyond = np.arange(self.longest) >= (rows.lengths[sentences] - positions)[:, None]
        candidates = take(keys, starts[:, None] + np.arange(self.longest) * ~beyond)
        scores = ((candidates + self.query(openings)[:, None] + self.distance).tanh() * self.attention).sum(2)
        return scores.masked_fill(torch.as_tensor(beyond, device=keys.device), FORBIDDEN)

    def _types(self, openings: Tensor, vectors: Tensor, lasts: Ints) -> Tensor:
        return self.classify(torch.cat([openings, take(vectors, lasts)], dim=1))
