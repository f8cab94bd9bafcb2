"""Writes the folder that `runtime.py` loads."""

from pathlib import Path

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

from spanmill.engine.int8.graph import Weights, build_graph
from spanmill.engine.tagging import EncoderTagger
from spanmill.files import write_json


def write_export(weights: Weights, tagger: EncoderTagger, folder: Path) -> None:
    folder.mkdir()
    graph = build_graph(weights, levels=63 if _saturates() else 127)
    (folder / "graph.onnx").write_bytes(graph.SerializeToString())
    for name in ("pieces", "positions", "cases"):
        if (table := getattr(weights, name)) is not None:
            np.save(folder / f"{name}.npy", table)
    reader = dict(vars(tagger.reader))
    reader.pop("tokenizer").save(str(folder / "tokenizer.json"))
    facts = {"reader": reader, "heads": weights.heads, "tags": tagger.tags, "moves": tagger.moves.tolist()}
    write_json(folder / "export.json", facts)


def _saturates() -> bool:
    """Processors without VNNI add pairs of products in 16 bits, which only 7-bit weights cannot overflow."""
    size = 64
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["a", "b"], ["y"])],
        "probe",
        [helper.make_tensor_value_info("a", TensorProto.UINT8, [size, size])],
        [helper.make_tensor_value_info("y", TensorProto.INT32, [size, size])],
        [numpy_helper.from_array(np.full((size, size), 127, np.int8), "b")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=10)
    session = onnxruntime.InferenceSession(model.SerializeToString(), providers=["CPUExecutionProvider"])
    return bool((session.run(None, {"a": np.full((size, size), 255, np.uint8)})[0] != size * 255 * 127).any())
