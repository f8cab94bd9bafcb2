"""Dropout that is cheap on a CPU, where torch draws its masks one number at a time."""

from functools import cache

import torch
from torch import Tensor, nn

_POOL_SIZE = 1 << 21


class PooledDropout(nn.Dropout):
    """Takes each mask from a random place in one long, fixed, random mask."""

    def forward(self, input: Tensor) -> Tensor:
        size = input.numel()
        if not self.training or input.is_cuda or self.p == 0 or size > _POOL_SIZE // 2:
            return super().forward(input)
        start = int(torch.randint(_POOL_SIZE - size, ()))
        return input * _pool(self.p, input.dtype)[start : start + size].view(input.shape)


@cache
def _pool(rate: float, dtype: torch.dtype) -> Tensor:
    kept = torch.rand(_POOL_SIZE, generator=torch.Generator().manual_seed(0)) >= rate
    return (kept / (1 - rate)).to(dtype)


def use_pooled_dropout(network: nn.Module) -> None:
    for module in list(network.modules()):
        for name, child in module.named_children():
            if type(child) is nn.Dropout:
                setattr(module, name, PooledDropout(child.p))
