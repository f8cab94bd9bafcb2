"""What a decoder is, and the kind that gives some numbers for each token."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from spanmill.chain import Chains
from spanmill.neural.words.encoder import Batches, by_token
from spanmill.neural.words.text import Rows
from spanmill.spans import Floats, Ints, Sentence, SpanArray

Loss = Callable[[Tensor, Rows], Tensor]  # from a batch's vectors; summed over the batch


@dataclass(frozen=True)
class Types:
    """What a decoder knows of the mentions in training."""

    labels: Sequence[str]
    longest: int  # in words
    depth: int = 1  # 1 if none lies in another
    inventory: Sequence[Any] = ()  # the decoder's own


class Decoder(nn.Module):
    nests: ClassVar[bool] = False  # if so, the mentions that it is given are a `forest`
    one_type_an_extent: ClassVar[bool] = False  # of those that nest

    @staticmethod
    def units(sentences: Sequence[Sentence]) -> Sequence[Sentence]:
        """The sentences as the encoder reads them. To a decoder, a token is one of these units."""
        return sentences

    @staticmethod
    def inventory(
        mentions: SpanArray, sentences: Sequence[Sentence], descriptions: dict[str, str]
    ) -> Sequence[Any]:
        """What else must be known before the network is built. It is saved as JSON."""
        return ()

    def lesson(self, mentions: SpanArray, sentences: Sequence[Sentence]) -> Loss:
        raise NotImplementedError

    def find(self, batches: Batches, sentences: Sequence[Sentence], bounds: Ints) -> Chains:
        """`bounds` counts the sentences' words."""
        raise NotImplementedError


class TokenDecoder(Decoder):
    """`forward(vectors, rows)` gives some numbers for each token, and `decode` turns them into spans."""

    def targets(self, mentions: SpanArray, sentences: Sequence[Sentence]) -> Ints:
        """What `loss` needs to know of each token."""
        raise NotImplementedError

    def loss(self, vectors: Tensor, rows: Rows, targets: Ints) -> Tensor:
        """`targets` is laid out as `rows.tokens`."""
        raise NotImplementedError

    def decode(self, found: Floats, sentences: Sequence[Sentence], bounds: Ints) -> Chains:
        raise NotImplementedError

    def lesson(self, mentions: SpanArray, sentences: Sequence[Sentence]) -> Loss:
        targets = self.targets(mentions, sentences)

        def in_fp32(vectors: Tensor, rows: Rows) -> Tensor:
            with torch.autocast(vectors.device.type, enabled=False):
                return self.loss(vectors.float(), rows, targets[rows.tokens])

        return in_fp32

    def find(self, batches: Batches, sentences: Sequence[Sentence], bounds: Ints) -> Chains:
        return self.decode(by_token(self, batches), sentences, bounds)


def least_of_each(probabilities: Floats, bounds: Ints) -> Floats:
    """For each sentence. An empty one is certain."""
    least = np.ones(len(bounds) - 1, np.float32)
    np.minimum.at(least, np.repeat(np.arange(len(least)), np.diff(bounds)), probabilities)
    return least
