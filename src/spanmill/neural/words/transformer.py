"""A fine-tuned Hub encoder as a representation. A word gets the state of its first piece."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from spanmill.engine.pieces import Windows
from spanmill.engine.tagging import by_word
from spanmill.neural.backend import Inputs, TorchBackend
from spanmill.neural.hardware import halve_linear_layers, pick_device, uses_bf16
from spanmill.neural.pretrained import reader_for
from spanmill.neural.words.representation import Representation, Vectors
from spanmill.neural.words.text import Text, take
from spanmill.spans import Ints

_WINDOW = 256  # in pieces


class Transformer(Representation):
    def __init__(self, model: Any, tokenizer: Any) -> None:
        super().__init__(model.config.hidden_size)
        self.pretrained, self.reader = model, reader_for(model, tokenizer, _WINDOW, context=0)
        model.get_input_embeddings().requires_grad_(False)
        self.bf16 = uses_bf16(pick_device(), "auto")
        if self.bf16:
            halve_linear_layers(model)

    def forward(self, batch: Inputs) -> Tensor:
        states = self.pretrained(input_ids=batch.pieces, attention_mask=batch.mask).last_hidden_state
        return states.flatten(0, 1)[batch.firsts]

    def read(self, text: Text, threads: int) -> Vectors:
        windows, device = Windows(text.sentences, self.reader), self.anchor.device
        backend = TorchBackend(self, device, bf16=self.bf16)

        def afresh(tokens: Ints) -> Tensor:
            batch = windows.batch(np.unique(np.searchsorted(windows.windows[:, 1], tokens, "right") - 1))
            states = backend.forward(batch.pieces, batch.cases, batch.real, batch.firsts)
            return take(states, np.searchsorted(batch.words, tokens))

        if self.training:
            return afresh
        table = by_word(backend, windows, self.width, threads)
        return lambda tokens: torch.as_tensor(table[tokens], device=device)
