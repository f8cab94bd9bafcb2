"""Fine-tunes and runs any Hub encoder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from spanmill.engine.batching import sorted_batches
from spanmill.files import read_json, write_json
from spanmill.neural.hardware import halve_linear_layers, pick_device, uses_bf16
from spanmill.neural.loop import fit
from spanmill.runs import Run
from spanmill.schemes import encode, tag_names
from spanmill.scoring.matching import micro_f1
from spanmill.spans import Ints, Sentence, Span, SpanArray, bounds_of
from spanmill.tables import Examples
from spanmill.taggers.transformer.network import Network, load_encoder
from spanmill.taggers.transformer.pieces import Batch, Windows, is_uncased
from spanmill.taggers.transformer.settings import Settings

_TAGGING_BATCH = {"cpu": 1024, "cuda": 16384}  # in pieces
NEW_WEIGHTS_RATE = 10.0  # weights that start from nothing learn faster than pretrained ones


class Tagger:
    def __init__(self, settings: Settings, encoder: Any, tokenizer: Any, labels: Sequence[str], threads: int):
        self.settings, self.tokenizer, self.labels, self.threads = settings, tokenizer, labels, threads
        self.device = pick_device()
        self.bf16 = uses_bf16(self.device, settings.precision)
        if self.bf16:
            halve_linear_layers(encoder)
        tags = tag_names(labels, settings.scheme)
        self.network = Network(encoder, tags, settings, uncased=is_uncased(tokenizer)).to(self.device)

    @classmethod
    def train(cls, settings: Settings, train: Examples, validation: Examples, run: Run) -> Self:
        torch.set_num_threads(run.threads)
        torch.manual_seed(run.seed)
        encoder, tokenizer = load_encoder(settings.encoder, settings.revision, settings.dropout)
        tagger = cls(settings, encoder, tokenizer, train.span_array.labels, run.threads)
        fit(FineTuning(tagger, train, validation), settings, run)
        return tagger

    def tag(self, sentences: Sequence[Sentence]) -> list[tuple[Span, ...]]:
        torch.set_num_threads(self.threads)
        bounds = bounds_of(len(sentence.tokens) for sentence in sentences)
        return self.decode(self.windows(sentences), bounds).to_spans()

    def windows(self, sentences: Sequence[Sentence]) -> Windows:
        # RoBERTa and its kin reserve two positions.
        positions = getattr(self.network.encoder.config, "max_position_embeddings", 0) - 2
        size = min(self.settings.window, positions) if positions > 0 else self.settings.window
        return Windows(sentences, self.tokenizer, size, self.settings.context)

    def decode(self, windows: Windows, bounds: Ints) -> SpanArray:
        """Gather every word's emissions first, so that a mention across two windows is found once, whole."""
        emissions = np.empty((bounds[-1], len(self.network.head.tags)), np.float32)
        self.network.eval()
        with torch.inference_mode():
            for items in sorted_batches(windows.lengths, _TAGGING_BATCH[self.device.type]):
                batch = windows.batch(items, self.device)
                emissions[batch.words] = self.emissions(batch).cpu().numpy()
        return self.network.head.decode(emissions, bounds)

    def emissions(self, batch: Batch) -> Tensor:
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.bf16):
            return self.network(batch)

    def save(self, folder: Path) -> None:
        self.network.encoder.save_pretrained(folder / "encoder")
        self.tokenizer.save_pretrained(folder / "encoder")
        ours = {name: w for name, w in self.network.state_dict().items() if not name.startswith("encoder.")}
        save_file(ours, folder / "head.safetensors")
        write_json(folder / "labels.json", self.labels)

    @classmethod
    def load(cls, settings: Settings, folder: Path, threads: int) -> Self:
        encoder, tokenizer = load_encoder(folder / "encoder", None, settings.dropout)
        tagger = cls(settings, encoder, tokenizer, read_json(folder / "labels.json"), threads)
        tagger.network.load_state_dict(tagger.network.state_dict() | load_file(folder / "head.safetensors"))
        return tagger


class FineTuning:
    """A tagger and its data, as a task for the training loop."""

    def __init__(self, tagger: Tagger, train: Examples, validation: Examples) -> None:
        self.tagger = tagger
        self.network: nn.Module = tagger.network
        self.train = tagger.windows(train.sentences())
        self.lengths = self.train.lengths
        self.gold = encode(train.span_array.outermost(), tagger.settings.scheme).codes
        self.validation, self.validation_gold = tagger.windows(validation.sentences()), validation.span_array

    def rate_factor(self, parameter: str) -> float:
        return 1.0 if parameter.startswith("encoder.") else NEW_WEIGHTS_RATE

    def loss(self, items: Ints) -> Tensor:
        tagger = self.tagger
        batch = self.train.batch(items, tagger.device)
        gold = torch.as_tensor(self.gold[batch.words], dtype=torch.long, device=tagger.device)
        return tagger.network.head.loss(tagger.emissions(batch), gold, batch.lengths)

    def validation_f1(self) -> float:
        return micro_f1(
            self.validation_gold, self.tagger.decode(self.validation, self.validation_gold.bounds)
        )
