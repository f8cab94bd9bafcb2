"""Chooses the device and the precision for this machine."""

import os

import torch
from torch import nn

# oneDNN compiles a kernel for each shape of batch, and by default keeps fewer than one epoch uses.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "8192")


def pick_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def uses_bf16(device: torch.device, precision: str) -> bool:
    """Emulated bf16 is slower than fp32, so `auto` takes it only where there are instructions for it."""
    if precision != "auto":
        return precision == "bf16"
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu._is_avx512_bf16_supported())


def halve_linear_layers(network: nn.Module) -> None:
    """Keep in bf16 the weights that autocast would otherwise convert on every call."""
    for module in network.modules():
        if isinstance(module, nn.Linear):
            module.to(torch.bfloat16)
