"""Trains and runs any network that `network.py` can build."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Self

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from spanmill.chain import Chains
from spanmill.files import read_json, write_json
from spanmill.neural.hardware import pick_device, uses_bf16
from spanmill.neural.loop import fit
from spanmill.neural.words.lexicon import Lexicon
from spanmill.neural.words.text import Text
from spanmill.runs import Run
from spanmill.scoring.matching import micro_f1
from spanmill.spans import Ints, Sentence, Span, SpanArray, bounds_of
from spanmill.tables import Examples
from spanmill.taggers.neural.decoders.base import Types
from spanmill.taggers.neural.decoders.choice import DECODERS, mentions_for, types_of
from spanmill.taggers.neural.network import Network
from spanmill.taggers.neural.settings import Settings
from spanmill.taggers.neural.sources import Sources

_IN_TRANSFORMER = ".pretrained."  # in the names of its weights
_BATCHES_AT_ONCE = {"cpu": 1, "cuda": 8}  # in tagging


class Tagger:
    def __init__(self, settings: Settings, lexicon: Lexicon, types: Types, sources: Sources, threads: int):
        self.settings, self.lexicon, self.types, self.sources = settings, lexicon, types, sources
        self.threads, self.device = threads, pick_device()
        self.network = Network(settings, lexicon, types, sources).to(self.device)

    @classmethod
    def train(cls, settings: Settings, train: Examples, validation: Examples, run: Run) -> Self:
        torch.set_num_threads(run.threads)
        torch.manual_seed(run.seed)
        decoder, sentences = DECODERS[settings.decoder], train.sentences()
        lexicon, mentions = Lexicon.of(decoder.units(sentences)), mentions_for(decoder, train.span_array)
        types = types_of(decoder, mentions, sentences, run.descriptions)
        tagger = cls(settings, lexicon, types, Sources.fetch(settings), run.threads)
        fit(Lessons(tagger, sentences, mentions, validation), settings, run)
        return tagger

    def tag(self, sentences: Sequence[Sentence]) -> list[tuple[Span, ...]]:
        return self.weigh(sentences).spans.to_spans()

    def weigh(self, sentences: Sequence[Sentence]) -> Chains:
        return self.weigh_text(sentences, self.text(sentences))

    def text(self, sentences: Sequence[Sentence]) -> Text:
        return Text.of(self.network.decoder.units(sentences), self.sources.heads(sentences))

    def weigh_text(self, sentences: Sequence[Sentence], text: Text) -> Chains:
        network, bounds = self.network.eval(), bounds_of(len(sentence.tokens) for sentence in sentences)
        if not bounds[-1]:
            return Chains(SpanArray.from_spans([()] * len(sentences), bounds), np.ones(len(sentences)))
        budget = self.settings.batch_size * _BATCHES_AT_ONCE[self.device.type]
        return network.decoder.find(network.encoder.batches(text, budget, self.threads), sentences, bounds)

    def save(self, folder: Path) -> None:
        self.sources.save(folder)
        write_json(folder / "network.json", {"types": asdict(self.types), "lexicon": vars(self.lexicon)})
        # Copies, because cuDNN keeps all weights of an LSTM in one buffer.
        weights = {name: w.to("cpu", copy=True) for name, w in self.network.state_dict().items()}
        save_file(
            {n: w for n, w in weights.items() if _IN_TRANSFORMER not in n}, folder / "network.safetensors"
        )

    @classmethod
    def load(cls, settings: Settings, folder: Path, threads: int) -> Self:
        facts, sources = read_json(folder / "network.json"), Sources.load(settings, folder)
        tagger = cls(settings, Lexicon(**facts["lexicon"]), Types(**facts["types"]), sources, threads)
        loaded = {name: w for name, w in tagger.network.state_dict().items() if _IN_TRANSFORMER in name}
        tagger.network.load_state_dict(loaded | load_file(folder / "network.safetensors"))
        return tagger


class Lessons:
    """A tagger and its data, as a task for the training loop."""

    def __init__(
        self, tagger: Tagger, sentences: Sequence[Sentence], mentions: SpanArray, validation: Examples
    ) -> None:
        self.tagger = tagger
        self.network: nn.Module = tagger.network
        self.text = tagger.text(sentences)
        self.encode = tagger.network.train().encoder.read(self.text)
        self.lesson = tagger.network.decoder.lesson(mentions, sentences)
        self.filled = np.flatnonzero(np.diff(self.text.bounds))
        self.lengths = np.diff(self.text.bounds)[self.filled]
        self.validation, self.validation_gold = validation.sentences(), validation.span_array
        self.validation_text = tagger.text(self.validation)
        # On a GPU these networks wait for launches, not for arithmetic.
        self.bf16 = tagger.device.type == "cpu" and uses_bf16(tagger.device, "auto")

    def rate_factor(self, parameter: str) -> float:
        settings = self.tagger.settings
        return settings.encoder_rate / settings.learning_rate if _IN_TRANSFORMER in parameter else 1.0

    def loss(self, items: Ints) -> Tensor:
        rows = self.text.rows(self.filled[items])
        with torch.autocast("cpu", torch.bfloat16, enabled=self.bf16):
            return self.lesson(self.encode(rows), rows)

    def validation_f1(self) -> float | None:
        if not self.validation:
            return None
        return micro_f1(
            self.validation_gold, self.tagger.weigh_text(self.validation, self.validation_text).spans
        )
