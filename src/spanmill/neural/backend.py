"""Runs a network in torch, on a CPU or a GPU."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from spanmill.engine.batching import even_batches, rows_of
from spanmill.engine.pieces import Batch
from spanmill.errors import SpanmillError
from spanmill.spans import Floats, Ints, Mask

log = logging.getLogger(__name__)

_BATCH_AND_STEP = {"cpu": (256, 2), "cuda": (16384, 16)}  # in pieces


@dataclass(frozen=True)
class Inputs:
    """What a network's `forward` takes. It gives the emissions of the tagged words, (word, tag)."""

    pieces: Tensor
    cases: Tensor
    mask: Tensor
    firsts: Tensor


class TorchBackend:
    """Kernels sum in an order that depends on their shapes, so all batches of a width get the same rows."""

    def __init__(self, network: Callable[[Inputs], Tensor], device: torch.device, *, bf16: bool) -> None:
        self.network, self.device, self.bf16 = network, device, bf16
        self.budget, self.step = _BATCH_AND_STEP[device.type]

    def forward(self, pieces: Ints, cases: Ints, real: Mask, firsts: Ints) -> Tensor:
        arrays = (
            torch.as_tensor(array, device=self.device).long() for array in (pieces, cases, real, firsts)
        )
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.bf16):
            return self.network(Inputs(*arrays))

    def batches(self, lengths: Ints) -> list[tuple[Ints, int]]:
        # On a GPU, a batch without any padding would get another attention kernel.
        return even_batches(lengths + 1 if self.device.type == "cuda" else lengths, self.budget, self.step)

    def emissions(self, batch: Batch) -> Floats:
        if torch.get_num_threads() > 1:  # a setting of this thread
            torch.set_num_threads(1)
        while True:
            rows = rows_of(batch.pieces.shape[1], self.budget)
            try:
                parts = [self._rows(batch, first, rows) for first in range(0, len(batch.pieces), rows)]
                return np.concatenate(parts)[batch.firsts]
            except torch.OutOfMemoryError:
                if rows == 1:
                    raise SpanmillError("the GPU has too little free memory for a single window.") from None
                self.budget //= 2
                log.warning("the GPU ran out of memory, so batches now hold %d pieces.", self.budget)

    def _rows(self, batch: Batch, first: int, rows: int) -> Floats:
        """The emissions of every position. Rows that the batch lacks repeat its last."""
        chosen = np.minimum(np.arange(first, first + rows), len(batch.pieces) - 1)
        everywhere = np.arange(rows * batch.pieces.shape[1])
        with torch.inference_mode():
            emissions = self.forward(
                batch.pieces[chosen], batch.cases[chosen], batch.real[chosen], everywhere
            )
        return emissions.float().cpu().numpy()
