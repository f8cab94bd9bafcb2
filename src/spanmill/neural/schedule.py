"""The settings of the training loop, which a family's settings extend. Imports no torch."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Ge, Gt, Interval


@dataclass(frozen=True, kw_only=True)
class Schedule:
    epochs: Annotated[int, Ge(1)] = 5
    min_updates: Annotated[int, Ge(0)] = 0  # in all; an epoch goes over small data again to reach its share
    patience: Annotated[int, Ge(1)] = 3  # epochs without a better validation F1 before training stops
    batch_size: Annotated[int, Ge(16)] = 512  # in pieces or words, padding included
    learning_rate: Annotated[float, Gt(0)] = 1e-4
    warmup: Annotated[float, Interval(gt=0, lt=1)] = 0.1  # share of training; the rate then falls to zero
    weight_decay: Annotated[float, Ge(0)] = 0.01
    max_grad_norm: Annotated[float, Gt(0)] | None = 1.0

    def rate(self, progress: float) -> float:
        """The share of the learning rate to use when this share of training is done."""
        return min(progress / self.warmup, (1 - progress) / (1 - self.warmup))
