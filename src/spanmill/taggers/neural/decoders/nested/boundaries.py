"""Finds the words where mentions start and end, and then classifies their pairs (Zheng et al. 2019)."""

import numpy as np
import torch
from torch import Tensor, nn

from spanmill.neural.words.text import Rows, take
from spanmill.spans import Ints, Mask, SpanArray, bounds_of, concatenated_ranges
from spanmill.taggers.neural.decoders.base import Types, least_of_each
from spanmill.taggers.neural.decoders.nested.base import DROPOUT, HIDDEN, Found, SpanDecoder, as_array, beside

_CANDIDATE = -3.0  # the least logit of a boundary, about 5%; the classifier rejects what this lets in
_BLOCK = 128  # of pairs in tagging. One shape for all keeps a pair's numbers free of its mates


class Boundaries(SpanDecoder):
    """Type 0 is none."""

    one_type_an_extent = True

    def __init__(self, width: int, types: Types) -> None:
        super().__init__(types)
        self.detect, self.parts = nn.Linear(width, 2), nn.Linear(width, 3 * HIDDEN)
        self.of_length = nn.Parameter(torch.zeros(types.longest, HIDDEN))
        self.classify = nn.Sequential(
            nn.GELU(), nn.Dropout(DROPOUT), nn.Linear(HIDDEN, 1 + len(types.labels))
        )
        nn.init.constant_(self.detect.bias, _CANDIDATE - 1)

    def loss(self, vectors: Tensor, rows: Rows, gold: SpanArray) -> Tensor:
        """The classifier learns from the gold boundaries and from those that are found."""
        logits, wanted = self.detect(vectors).float(), np.zeros((rows.real.size, 2), np.float32)
        wanted[gold.starts, 0] = wanted[gold.ends - 1, 1] = 1
        starts, ends = self._pairs((as_array(logits) > _CANDIDATE) | (wanted > 0).reshape(logits.shape), rows)
        chart = np.zeros((rows.real.size, self.types.longest), np.int64)
        chart[gold.starts, gold.ends - gold.starts - 1] = 1 + gold.codes
        real = beside(logits, rows.real.reshape(-1, 1))
        types = beside(logits, chart[starts, ends - starts - 1])
        detecting = nn.functional.binary_cross_entropy_with_logits(
            logits.flatten(0, 1), beside(logits, wanted), real, reduction="sum"
        )
        regions = self._regions(vectors, starts, ends)
        with torch.autocast(vectors.device.type, enabled=False):  # bf16 compiles a kernel for each shape
            return detecting + nn.functional.cross_entropy(self.classify(regions), types, reduction="sum")

    def forward(self, vectors: Tensor, rows: Rows) -> Found:
        starts, ends = self._pairs(as_array(self.detect(vectors)) > _CANDIDATE, rows)
        regions = nn.functional.pad(
            self._regions(vectors, starts, ends), (0, 0, 0, _BLOCK - len(starts) % _BLOCK)
        )
        shares = as_array(torch.cat([self.classify(block).softmax(dim=1) for block in regions.split(_BLOCK)]))
        types, sure = shares[: len(starts)].argmax(axis=1), shares[: len(starts)].max(axis=1)
        of_rows = np.searchsorted(starts, rows.real.shape[1] * np.arange(len(rows.real) + 1))
        kept = types > 0
        return Found(starts[kept], ends[kept], types[kept] - 1, sure[kept], least_of_each(sure, of_rows))

    def _pairs(self, boundaries: Mask, rows: Rows) -> tuple[Ints, Ints]:
        lasts, real = self.band(rows)
        paired = real & boundaries[..., :1] & boundaries[..., 1].ravel()[lasts]
        return np.flatnonzero(paired) // paired.shape[2], lasts[paired] + 1

    def _regions(self, vectors: Tensor, starts: Ints, ends: Ints) -> Tensor:
        """From a region's first word, its last, the mean of its words, and its length."""
        first, last, each = self.parts(vectors).float().flatten(0, 1).chunk(3, dim=1)
        words, edges = (
            beside(each, a) for a in (concatenated_ranges(starts, ends), bounds_of(ends - starts))
        )
        mean = nn.functional.embedding_bag(words, each.contiguous(), edges[:-1], mode="mean")
        return take(first, starts) + take(last, ends - 1) + mean + take(self.of_length, ends - starts - 1)
