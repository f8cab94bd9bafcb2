"""Where spaCy's arithmetic runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import spacy
import torch
from spacy.language import Language
from thinc.api import NumpyOps, get_current_ops, set_current_ops

from spanmill.neural.hardware import uses_bf16
from spanmill.taggers.spacy.settings import Settings

_LEAST_ROWS = 8  # Fewer take another kernel, so that a sentence alone would get other last digits.


@contextmanager
def hardware(settings: Settings, threads: int) -> Iterator[None]:
    """spaCy's choice of a GPU would otherwise outlast this model, and move the next one there."""
    torch.set_num_threads(threads)
    before = get_current_ops()
    if settings.uses_gpu():
        spacy.prefer_gpu()
    try:
        yield
    finally:
        set_current_ops(before)


@contextmanager
def bf16_products() -> Iterator[None]:
    """For training an encoder on a CPU that has the instructions. The weights stay in fp32."""
    products = torch.backends.mkldnn.matmul  # type: ignore[attr-defined]
    before = products.fp32_precision
    if uses_bf16(torch.device("cpu"), "auto"):
        products.fp32_precision = "bf16"
    try:
        yield
    finally:
        products.fp32_precision = before


class _TorchProducts(NumpyOps):
    """spaCy's own products take one thread, and are slower on it."""

    def gemm(self, x: Any, y: Any, *, out: Any = None, trans1: bool = False, trans2: bool = False) -> Any:
        if out is not None or trans1:
            return super().gemm(x, y, out=out, trans1=trans1, trans2=trans2)
        rows = np.pad(x, ((0, _LEAST_ROWS), (0, 0))) if len(x) < _LEAST_ROWS else x
        return (torch.from_numpy(rows) @ torch.from_numpy(y.T if trans2 else y)).numpy()[: len(x)]


def multiply_with_torch(nlp: Language) -> None:
    ops = _TorchProducts()
    for _, part in nlp.pipeline:
        for layer in part.model.walk():  # type: ignore[attr-defined]
            layer.ops = ops
