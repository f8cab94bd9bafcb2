"""The kind of decoder that learns from a batch's spans, and gives them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from spanmill.chain import Chains
from spanmill.neural.words.encoder import Batches
from spanmill.neural.words.text import Rows
from spanmill.spans import Floats, Ints, Mask, Sentence, SpanArray, concatenated_ranges
from spanmill.taggers.neural.decoders.base import Decoder, Loss, Types
from spanmill.taggers.neural.decoders.nested.forest import forest, joined

HIDDEN = 128  # the width of a decoder's own layers
DROPOUT = 0.1  # on those layers


class Found(NamedTuple):
    """A batch's mentions, in any order."""

    starts: Ints
    ends: Ints
    codes: Ints
    scores: Floats
    certainty: Floats  # of each row: the probability of its least certain decision


class SpanDecoder(Decoder):
    """`forward(vectors, rows)` gives `Found`. There and in `loss`, positions count through padded rows."""

    nests = True

    def __init__(self, types: Types) -> None:
        super().__init__()
        self.types = types

    def loss(self, vectors: Tensor, rows: Rows, gold: SpanArray) -> Tensor:
        raise NotImplementedError

    def lesson(self, mentions: SpanArray, sentences: Sequence[Sentence]) -> Loss:
        return lambda vectors, rows: self.loss(vectors, rows, in_rows(mentions, rows))

    def find(self, batches: Batches, sentences: Sequence[Sentence], bounds: Ints) -> Chains:
        parts, certainty = [], np.ones(len(sentences), np.float32)
        for rows, (starts, ends, codes, scores, sure) in batches(self):
            spans = SpanArray(bounds, starts, ends, codes, tuple(self.types.labels), scores)
            parts.append(_in_text(spans[starts < rows.tokens.size], rows))
            certainty[np.searchsorted(bounds, rows.tokens[:, 0], "right") - 1] = sure[: len(rows.real)]
        return Chains(forest(joined(parts), flat=self.types.depth == 1), certainty)

    def band(self, rows: Rows) -> tuple[Ints, Mask]:
        """Every span, as (row, first word, length - 1): its last word, and whether it is in the sentence."""
        count, width = rows.real.shape
        lasts = np.arange(width)[:, None] + np.arange(min(self.types.longest, width))
        places = np.minimum(lasts, width - 1) + width * np.arange(count)[:, None, None]
        return places, lasts < rows.lengths[:, None, None]


def in_rows(spans: SpanArray, rows: Rows) -> SpanArray:
    firsts, bounds = rows.tokens[:, 0], rows.real.shape[1] * np.arange(len(rows.real) + 1)
    begins, stops = np.searchsorted(spans.starts, [firsts, firsts + rows.lengths])
    spans, shifts = spans[concatenated_ranges(begins, stops)], np.repeat(bounds[:-1] - firsts, stops - begins)
    return replace(spans, bounds=bounds, starts=spans.starts + shifts, ends=spans.ends + shifts)


def _in_text(spans: SpanArray, rows: Rows) -> SpanArray:
    starts = rows.tokens.ravel()[spans.starts]
    return replace(spans, starts=starts, ends=starts + spans.ends - spans.starts)


def beside(tensor: Tensor, array: np.ndarray) -> Tensor:
    return torch.as_tensor(array, device=tensor.device)


def as_array(tensor: Tensor) -> Floats:
    return tensor.detach().float().cpu().numpy()


def found_among(chosen: Mask, shares: Floats, rows: Rows) -> Found:
    """From a yes or no, and the probability of yes, for each (length - 1, first word, type)."""
    extra, starts, codes = np.nonzero(chosen)
    certainty = np.maximum(shares, 1 - shares).min(axis=(0, 2)).reshape(rows.real.shape).min(axis=1)
    return Found(starts, starts + extra + 1, codes, shares[chosen], certainty)
