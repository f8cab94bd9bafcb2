"""The vectors of a few labelled words, and a linear head that needs no training."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np
import torch
from torch import Tensor

from spanmill.engine.pieces import Reader, Windows
from spanmill.engine.tagging import by_word
from spanmill.neural.backend import TorchBackend
from spanmill.neural.encoder import WordEncoder
from spanmill.runs import Run
from spanmill.schemes import Tags, encode

if TYPE_CHECKING:
    from spanmill.tables import Examples

_SENTENCES, _MORE_OF_EACH_TYPE = 2000, 100  # the most that are read
_SHRINKAGE = 0.5  # towards a round spread, since a few words cannot tell its shape


@dataclass(frozen=True)
class Support:
    vectors: Tensor  # (word, width)
    gold: Tags  # IO, since a few mentions are too few to tell their first words from their last

    @classmethod
    def read(
        cls, examples: "Examples", network: WordEncoder, reader: Reader, backend: TorchBackend, run: Run
    ) -> Self:
        chosen, width = _sample(examples, run.seed), network.encoder.config.hidden_size
        headless = TorchBackend(network.eval().vectors, backend.device, bf16=backend.bf16)
        vectors = by_word(headless, Windows(chosen.sentences(), reader), width, run.threads)
        return cls(torch.from_numpy(vectors), encode(chosen.span_array.outermost(), "IO"))

    def counts(self) -> Tensor:
        return torch.from_numpy(np.bincount(self.gold.codes, minlength=len(self.gold.names)))

    def prototypes(self) -> Tensor:
        """For each tag, weights with the bias last, which score a word by its distance to the tag's mean.

        Distance is Mahalanobis's, so directions in which the words of one tag vary count for little.
        """
        centre, codes = self.vectors.mean(dim=0), torch.from_numpy(self.gold.codes).long()
        words, width = self.vectors - centre, len(centre)
        means = torch.zeros(len(self.gold.names), width).index_add(0, codes, words)
        means /= self.counts().clamp(min=1)[:, None]
        offsets = words - means[codes]
        spread = offsets.T @ offsets / len(words)
        round_spread = (spread.trace() / width).clamp(min=1e-3) * torch.eye(width)
        weights = torch.linalg.solve(torch.lerp(spread, round_spread, _SHRINKAGE), means.T).T
        return torch.column_stack([weights, -(weights * (centre + means / 2)).sum(dim=1)])


def _sample(examples: "Examples", seed: int) -> "Examples":
    order, spans = np.random.default_rng(seed).permutation(len(examples)), examples.span_array
    holding = (order[np.isin(order, spans.sentences[spans.codes == code])] for code in np.unique(spans.codes))
    rows = [order[:_SENTENCES], *(some[:_MORE_OF_EACH_TYPE] for some in holding)]
    return examples.take(np.unique(np.concatenate(rows)))
