"""Writes an encoder as an ONNX graph whose linear layers multiply in 8 bits.

ONNX Runtime's own dynamic quantisation takes one scale for a whole batch, so a sentence's tags depend on
its batch mates. Here each piece gets its own scale. That needs no calibration, and is more exact.
Pieces are laid end to end, so the linear layers spend nothing on padding. Only attention sees rows.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from onnx import ModelProto, TensorProto, helper, numpy_helper

from spanmill.spans import Floats

_CONTRIBUTED = "com.microsoft"
_ACROSS = np.array([1])
_GELU_FLOOR = 0.17  # GELU is never below minus this, so nearly all 255 steps can go to positive values
_GELU_ZERO = 16


class Affine(NamedTuple):
    weight: Floats  # (out, in) for a linear layer, (width,) for a norm
    bias: Floats


class Layer(NamedTuple):
    query: Affine
    key: Affine
    value: Affine
    merge: Affine
    attention_norm: Affine
    expand: Affine
    contract: Affine
    output_norm: Affine


@dataclass(frozen=True, kw_only=True)
class Weights:
    """An encoder of post-norm layers with GELU, and a linear head."""

    pieces: Floats
    positions: Floats  # from a window's first, with the token type's embedding added
    cases: Floats | None
    input_norm: Affine
    layers: list[Layer]
    head: Affine
    heads: int
    epsilon: float


def build_graph(weights: Weights, levels: int) -> ModelProto:
    """Weights are rounded to the integers within ±`levels`. `runtime.py` makes the inputs."""
    graph = _Graph(weights, levels)
    states, norm = "embedded", weights.input_norm
    for layer in weights.layers:
        states = graph.attend(states, norm, layer, last=layer is weights.layers[-1])
        states, norm = graph.feed_forward(states, layer), layer.output_norm
    # In fp32 a product's last bits depend on how many rows it has.
    states = graph.op("Cast", graph.norm(states, norm), to=TensorProto.DOUBLE)
    weight, bias = (array.astype(np.float64) for array in weights.head)
    return graph.model(graph.op("Add", graph.op("MatMul", states, weight.T), bias))


class _Graph:
    """Each block takes and gives states before their norm, as (piece, width)."""

    def __init__(self, weights: Weights, levels: int) -> None:
        self.weights, self.levels = weights, levels
        self.nodes: list[Any] = []
        self.constants: list[TensorProto] = []

    def attend(self, states: str, norm: Affine, layer: Layer, *, last: bool) -> str:
        width = len(layer.query.bias)
        depth = width // self.weights.heads
        parts = Affine(*(array * depth**-0.5 for array in layer.query)), layer.key, layer.value
        joined = Affine(*map(np.concatenate, zip(*parts)))
        residual, projected = self.enter(states, norm, joined, layer.merge.bias)
        by_head = self.op("Reshape", projected, np.array([-1, depth]))
        queries, keys, values = (self.op("Gather", by_head, rows) for rows in ("queries", "keys", "values"))
        scores = self.op("Add", self.op("FusedMatMul", queries, keys, transB=1, domain=_CONTRIBUTED), "mask")
        mixed = self.op(
            "Reshape", self.op("MatMul", self.op("Softmax", scores), values), np.array([-1, depth])
        )
        # After the last attention, only the first piece of each tagged word matters.
        rows = self.op("Gather", "unpadded", "firsts") if last else "unpadded"
        residual = self.op("Gather", residual, "firsts") if last else residual
        merged = self.op("Reshape", self.op("Gather", mixed, rows), np.array([-1, width]))
        return self.op("Add", self.product(merged, layer.merge.weight), residual)

    def feed_forward(self, states: str, layer: Layer) -> str:
        residual, expanded = self.enter(states, layer.attention_norm, layer.expand, layer.contract.bias)
        contracted = self.product(self.op("Gelu", expanded), layer.contract.weight, after_gelu=True)
        return self.op("Add", contracted, residual)

    def enter(self, states: str, norm: Affine, first: Affine, last_bias: Floats) -> tuple[str, str]:
        """A block's residual and first layer. Its last bias rides on the norm, which saves a pass."""
        residual = self.norm(states, Affine(norm.weight, norm.bias + last_bias))
        bias = first.bias - (first.weight.astype(np.float64) @ last_bias).astype(np.float32)
        return residual, self.op("Add", self.product(residual, first.weight), bias)

    def norm(self, states: str, norm: Affine) -> str:
        return self.op("LayerNormalization", states, *norm, epsilon=self.weights.epsilon)

    def product(self, states: str, weight: Floats, *, after_gelu: bool = False) -> str:
        """states @ weight.T, with a scale for each piece and for each output."""
        zero = np.uint8(_GELU_ZERO if after_gelu else 128)
        highest = self.op("ReduceMax", states, _ACROSS, keepdims=0)
        if after_gelu:
            least_reach: Any = np.float32(_GELU_FLOOR * (255 - _GELU_ZERO) / _GELU_ZERO)
        else:
            least_reach = self.op("Neg", self.op("ReduceMin", states, _ACROSS, keepdims=0))
        steps = self.op("Div", self.op("Max", highest, least_reach), np.float32(255 - int(zero)))
        rounded = self.op(
            "QuantizeLinear", states, steps, self.op("Expand", zero, self.op("Shape", steps)), axis=0
        )
        scales = np.maximum(np.abs(weight).max(axis=1), 1e-12) / self.levels
        integers = np.rint(weight.T / scales).astype(np.int8)
        inputs = rounded, integers, np.float32(1), scales, zero
        unscaled = self.op("MatMulIntegerToFloat", *inputs, domain=_CONTRIBUTED)
        return self.op("Mul", unscaled, self.op("Unsqueeze", steps, _ACROSS))

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node and return its output's name. An input is such a name, or a constant."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self.nodes.append(helper.make_node(kind, names, [f"n{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def _constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def model(self, output: str) -> ModelProto:
        floats, integers = TensorProto.FLOAT, TensorProto.INT64
        kinds = {
            "embedded": (floats, 2),
            "mask": (floats, 4),
            "unpadded": (integers, 2),
            "firsts": (integers, 1),
        }
        kinds |= dict.fromkeys(("queries", "keys", "values"), (integers, 3))
        inputs = [helper.make_tensor_value_info(name, t, [None] * rank) for name, (t, rank) in kinds.items()]
        outputs = [helper.make_tensor_value_info(output, TensorProto.DOUBLE, [None, None])]
        graph = helper.make_graph(self.nodes, "tagger", inputs, outputs, self.constants)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(_CONTRIBUTED, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=10)
