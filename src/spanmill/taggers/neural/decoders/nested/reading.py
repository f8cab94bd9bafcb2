"""Reading comprehension (Li et al. 2020): a type's mentions are the answers to a question about it.

A sentence is encoded once, and its words then attend to each question (Yang et al. 2021).
"""

from collections.abc import Sequence
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from spanmill.chain import FORBIDDEN
from spanmill.neural.words.encoder import WordEncoder
from spanmill.neural.words.text import Rows, Text, take
from spanmill.spans import Mask, Sentence, SpanArray
from spanmill.taggers.neural.decoders.base import Types
from spanmill.taggers.neural.decoders.nested.base import (
    DROPOUT,
    HIDDEN,
    Found,
    SpanDecoder,
    as_array,
    beside,
    found_among,
)

_MATCH = 32  # the width in which a start is matched to an end
_RARE = -2.0  # the first score of a start and of an end


class Reading(SpanDecoder):
    """All types share the layers that answer."""

    def __init__(self, encoder: WordEncoder, types: Types) -> None:
        super().__init__(types)
        self.read = encoder.read  # a method, so that the encoder's weights are not saved twice
        self.questions = Text.of([Sentence(words) for words in types.inventory])
        self.question_rows = self.questions.rows(np.arange(len(types.labels)))
        self.asked: Tensor | None = None
        self.word, self.question = (nn.Linear(encoder.width, 2 * HIDDEN) for _ in range(2))
        self.of_type = nn.Parameter(torch.randn(len(types.labels), 1, HIDDEN))  # questions may read alike
        self.answer = nn.Sequential(nn.GELU(), nn.Dropout(DROPOUT), nn.Linear(HIDDEN, 2 + 2 * _MATCH))
        self.of_length = nn.Parameter(torch.zeros(types.longest))

    @staticmethod
    def inventory(
        mentions: SpanArray, sentences: Sequence[Sentence], descriptions: dict[str, str]
    ) -> Sequence[list[str]]:
        """The words of each question: the type's name, and its description if the corpus has one."""
        questions = (f"find {label} {descriptions.get(label, '')}" for label in mentions.labels)
        return [question.replace(",", " ,").split() for question in questions]

    def train(self, mode: bool = True) -> Self:
        self.asked = None
        return super().train(mode)

    def loss(self, vectors: Tensor, rows: Rows, gold: SpanArray) -> Tensor:
        sides, spans, real = self._logits(vectors, rows)
        at_sides, at_spans = (np.zeros(logits.shape, np.float32) for logits in (sides, spans))
        at_sides[gold.codes, gold.starts, 0] = at_sides[gold.codes, gold.ends - 1, 1] = 1
        at_spans[gold.codes, gold.starts, gold.ends - gold.starts - 1] = 1
        return _binary(sides, at_sides, rows.real.reshape(-1, 1)) + _binary(spans, at_spans, real)

    def forward(self, vectors: Tensor, rows: Rows) -> Found:
        _, spans, real = self._logits(vectors, rows)
        shares = (as_array(spans.sigmoid()) * real).T
        return found_among(shares > 0.5, shares, rows)

    def _logits(self, vectors: Tensor, rows: Rows) -> tuple[Tensor, Tensor, Mask]:
        """Of starts and ends, (type, word, 2), and of spans, (type, first word, length - 1)."""
        answers = self.answer(self._fused(vectors.flatten(0, 1))).float()
        sides, (first, last) = answers[..., :2] + _RARE, answers[..., 2:].chunk(2, dim=2)
        lasts, real = self.band(rows)
        real = real.reshape(rows.real.size, -1)
        lasts = lasts.reshape(real.shape) + rows.real.size * np.arange(len(answers))[:, None, None]
        match = (take(last, lasts) * first[:, :, None]).sum(dim=3) / _MATCH**0.25
        alone = sides[..., :1] + take(sides[..., 1:], lasts)[..., 0]
        return sides, match + alone + self.of_length[: real.shape[1]], real

    def _fused(self, words: Tensor) -> Tensor:
        """(type, word, width): each word with what it hears of each question."""
        if self.training or self.asked is None:
            self.asked = self.question(self.read(self.questions)(self.question_rows))
        (keys, values), (queries, own) = self.asked.chunk(2, dim=2), self.word(words).chunk(2, dim=1)
        padding = beside(keys, ~self.question_rows.real[:, None])
        attention = (queries @ keys.mT / HIDDEN**0.5).masked_fill(padding, FORBIDDEN).softmax(dim=2)
        return own * (attention @ values + self.of_type)


def _binary(logits: Tensor, wanted: np.ndarray, counted: Mask) -> Tensor:
    return nn.functional.binary_cross_entropy_with_logits(
        logits, beside(logits, wanted), beside(logits, counted), reduction="sum"
    )
