"""The lower layers of an encoder, which give each word the mean state of its pieces."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from torch import Tensor, nn
from transformers import AutoModel

from spanmill.engine.pieces import Windows
from spanmill.neural.backend import Inputs, TorchBackend
from spanmill.neural.encoder import keep_layers
from spanmill.neural.hardware import halve_linear_layers, pick_device, uses_bf16
from spanmill.neural.pretrained import load_pretrained, reader_for
from spanmill.neural.words.text import on_threads
from spanmill.spans import Floats, Ints, Sentence, bounds_of, concatenated_ranges
from spanmill.taggers.zero_shot.settings import Settings

_WINDOW = 256  # in pieces


class Encoder(nn.Module):
    def __init__(self, settings: Settings, name: str | Path, revision: str | None, threads: int) -> None:
        super().__init__()
        self.model, self.tokenizer = load_pretrained(AutoModel, name, revision, 0)
        self.reader, self.threads = reader_for(self.model, self.tokenizer, _WINDOW, context=0), threads
        self.model.pooler = None  # unused, and random where the checkpoint has none
        keep_layers(self.model, settings.layers)
        device = pick_device()
        if bf16 := uses_bf16(device, settings.precision):
            halve_linear_layers(self)
        self.backend = TorchBackend(self.to(device).eval(), device, bf16=bf16)

    def forward(self, batch: Inputs) -> Tensor:
        states = self.model(input_ids=batch.pieces, attention_mask=batch.mask).last_hidden_state
        return states.flatten(0, 1)[batch.firsts]

    def states(self, sentences: Sequence[Sentence]) -> Floats:
        """(word, width), through all sentences."""
        windows = Windows(sentences, self.reader)
        sizes = np.diff(windows.piece_bounds)
        states = np.empty((len(sizes), self.model.config.hidden_size), np.float32)

        def fill(items_and_width: tuple[Ints, int]) -> None:
            batch = windows.batch(*items_and_width)
            counts = sizes[batch.words]
            every_piece = replace(batch, firsts=concatenated_ranges(batch.firsts, batch.firsts + counts))
            states[batch.words] = means(self.backend.emissions(every_piece), counts)

        on_threads(fill, self.backend.batches(windows.lengths), self.threads)
        return states

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)


def means(rows: Floats, counts: Ints) -> Floats:
    """Of runs of rows with these lengths."""
    bounds = bounds_of(counts)
    shares = np.repeat(1 / counts, counts).astype(rows.dtype)
    return csr_array((shares, np.arange(len(rows)), bounds), (len(counts), len(rows))) @ rows
