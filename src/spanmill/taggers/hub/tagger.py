"""Runs a token-classification model in the Hub's layout, as it is."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from torch import Tensor, nn
from transformers import AutoModelForTokenClassification

from spanmill.chain import Chains
from spanmill.engine.tagging import EncoderTagger
from spanmill.neural.backend import Inputs, TorchBackend
from spanmill.neural.hardware import halve_linear_layers, pick_device, uses_bf16
from spanmill.neural.pretrained import load_pretrained, reader_for
from spanmill.runs import Run
from spanmill.spans import Sentence, Span
from spanmill.tables import Examples
from spanmill.taggers.hub.aggregation import weigh_pieces
from spanmill.taggers.hub.settings import Settings


class _Network(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, batch: Inputs) -> Tensor:
        logits = self.model(input_ids=batch.pieces, attention_mask=batch.mask).logits
        return logits.flatten(0, 1)[batch.firsts]


class Tagger:
    def __init__(self, settings: Settings, name: str | Path, revision: str | None, threads: int) -> None:
        self.model, self.tokenizer = load_pretrained(AutoModelForTokenClassification, name, revision, 0)
        self.aggregation, device = settings.aggregation, pick_device()
        bf16 = uses_bf16(device, settings.precision)
        if bf16:
            halve_linear_layers(self.model)
        tags = tuple(tag for _, tag in sorted(self.model.config.id2label.items()))
        # No move is forbidden: many such models learned IOB1 or IO tags, whatever their names suggest.
        moves = np.zeros((len(tags) + 1,) * 2, np.float32)
        backend = TorchBackend(_Network(self.model).to(device).eval(), device, bf16=bf16)
        reader = reader_for(self.model, self.tokenizer, settings.window, 0)
        self._engine = EncoderTagger(reader, backend, tags, moves, threads)

    @classmethod
    def ready_made(cls, settings: Settings, threads: int) -> Self:
        return cls(settings, settings.model, settings.revision, threads)

    @classmethod
    def train(cls, settings: Settings, train: Examples, validation: Examples, run: Run) -> Self:
        return cls.ready_made(settings, run.threads)

    def tag(self, sentences: Sequence[Sentence]) -> list[tuple[Span, ...]]:
        return self.weigh(sentences).spans.to_spans()

    def weigh(self, sentences: Sequence[Sentence]) -> Chains:
        if self.aggregation == "word":
            return self._engine.weigh(sentences)
        return weigh_pieces(self._engine, sentences, self.aggregation)

    def engine(self) -> EncoderTagger:
        return self._engine

    def parts(self) -> tuple[Any, ...]:
        head = getattr(self.model, "classifier", None)
        return self.model.base_model, head if self.aggregation == "word" else None  # int8 tags whole words

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder / "hub")
        self.tokenizer.save_pretrained(folder / "hub")

    @classmethod
    def load(cls, settings: Settings, folder: Path, threads: int) -> Self:
        return cls(settings, folder / "hub", None, threads)
