from collections.abc import Sequence

import numpy as np
from torch import Tensor, nn

from spanmill.chain import Chains
from spanmill.neural.words.text import Rows
from spanmill.spans import Floats, Ints, Sentence, SpanArray


class Decoder(nn.Module):
    """`forward(vectors, rows)` gives some numbers for each token, and `decode` turns them into spans."""

    @staticmethod
    def units(sentences: Sequence[Sentence]) -> Sequence[Sentence]:
        """The sentences as the encoder reads them. Below, a token is one of these units."""
        return sentences

    def targets(self, mentions: SpanArray, sentences: Sequence[Sentence]) -> Ints:
        """What `loss` needs to know of each token."""
        raise NotImplementedError

    def loss(self, vectors: Tensor, rows: Rows, targets: Ints) -> Tensor:
        """Summed over the batch. `targets` is laid out as `rows.tokens`."""
        raise NotImplementedError

    def decode(self, found: Floats, sentences: Sequence[Sentence], bounds: Ints) -> Chains:
        """`bounds` counts the sentences' words."""
        raise NotImplementedError


def least_of_each(probabilities: Floats, bounds: Ints) -> Floats:
    """For each sentence. An empty one is certain."""
    least = np.ones(len(bounds) - 1, np.float32)
    np.minimum.at(least, np.repeat(np.arange(len(least)), np.diff(bounds)), probabilities)
    return least
