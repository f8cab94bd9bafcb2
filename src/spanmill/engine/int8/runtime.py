"""Runs an export."""

from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from spanmill.engine.batching import even_batches
from spanmill.engine.pieces import Batch, Reader
from spanmill.engine.tagging import EncoderTagger
from spanmill.files import read_json
from spanmill.spans import Floats, Ints

_BATCH, _WIDTH_STEP = 512, 4  # in pieces


class Int8:
    def __init__(self, folder: Path, heads: int) -> None:
        self.heads = np.arange(heads)
        # Mapped, so that all workers share one copy.
        self.tables = {path.stem: np.asarray(np.load(path, mmap_mode="r")) for path in folder.glob("*.npy")}
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it keeps a plan for every shape that it has seen
        # The fused kernels for norms and GELU are slower than their parts.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self.session = onnxruntime.InferenceSession(folder / "graph.onnx", options, ["CPUExecutionProvider"])

    def batches(self, lengths: Ints) -> list[tuple[Ints, int]]:
        return even_batches(lengths, _BATCH, _WIDTH_STEP)

    def emissions(self, batch: Batch) -> Floats:
        real, heads = batch.real, len(self.heads)
        rows, positions = np.nonzero(real)
        embedded = self.tables["pieces"][batch.pieces[real]] + self.tables["positions"][positions]
        if "cases" in self.tables:
            embedded += self.tables["cases"][batch.cases[real]]
        packed = np.cumsum(real).reshape(real.shape) - 1  # padding points at its window's last piece
        queries = packed[:, None, :] * 3 * heads + self.heads[:, None]  # (window, head, position)
        inputs = {
            "embedded": embedded,
            "queries": queries,
            "keys": queries + heads,
            "values": queries + 2 * heads,
            # Repeated for each query, because ONNX Runtime is slow to broadcast over short rows.
            "mask": np.where(real, np.float32(0), np.float32(-1e9))[:, None, None].repeat(real.shape[1], 2),
            "unpadded": (rows[:, None] * heads + self.heads) * real.shape[1] + positions[:, None],
            "firsts": packed.ravel()[batch.firsts],
        }
        return self.session.run(None, inputs)[0]


def load_export(folder: Path, threads: int) -> EncoderTagger:
    facts = read_json(folder / "export.json")
    reader = Reader(Tokenizer.from_file(str(folder / "tokenizer.json")), **facts["reader"])
    moves = np.array(facts["moves"], np.float32)
    return EncoderTagger(reader, Int8(folder, facts["heads"]), tuple(facts["tags"]), moves, threads)
