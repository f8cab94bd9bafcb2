"""A spaCy pipeline on our tokens: one that we train, or a ready-made one."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Self

import spacy
from spacy.language import Language

from spanmill.runs import Run
from spanmill.spacy_loading import load_pipeline
from spanmill.spans import Sentence, Span
from spanmill.tables import Examples
from spanmill.taggers.spacy.encoder import encoder_of, read_every_word
from spanmill.taggers.spacy.hardware import bf16_products, hardware, multiply_with_torch
from spanmill.taggers.spacy.pipelines import disable_all_but_entities, new_pipeline
from spanmill.taggers.spacy.settings import Settings
from spanmill.taggers.spacy.tagging import find_spans, is_plain_cnn
from spanmill.taggers.spacy.training import fit


class Tagger:
    def __init__(self, nlp: Language, settings: Settings, threads: int) -> None:
        self.nlp, self.settings, self.threads = nlp, settings, threads
        # A ready-made pipeline has its own way to split a sentence.
        self.words: Callable[[str], list[str]] | None = self._own_words if settings.pipeline else None
        disable_all_but_entities(nlp)
        if encoder := encoder_of(nlp):
            read_every_word(encoder)
        elif is_plain_cnn(nlp):
            multiply_with_torch(nlp)

    @classmethod
    def ready_made(cls, settings: Settings, threads: int) -> Self:
        return cls(load_pipeline(str(settings.pipeline)), settings, threads)

    @classmethod
    def train(cls, settings: Settings, train: Examples, validation: Examples, run: Run) -> Self:
        if settings.pipeline:
            return cls.ready_made(settings, run.threads)
        with hardware(settings, run.threads), bf16_products() if settings.encoder else nullcontext():
            spacy.util.fix_random_seed(run.seed)
            nlp = new_pipeline(settings)
            fit(nlp, settings, train, validation, run)
        return cls(nlp, settings, run.threads)

    def tag(self, sentences: Sequence[Sentence]) -> list[tuple[Span, ...]]:
        # The zone forgets new words afterwards, so memory does not grow with them.
        with hardware(self.settings, self.threads), self.nlp.memory_zone():
            return find_spans(self.nlp, sentences)

    def save(self, folder: Path) -> None:
        self.nlp.to_disk(folder / "spacy")

    @classmethod
    def load(cls, settings: Settings, folder: Path, threads: int) -> Self:
        with hardware(settings, threads):
            return cls(load_pipeline(folder / "spacy"), settings, threads)

    def _own_words(self, sentence: str) -> list[str]:
        with self.nlp.memory_zone():
            return [token.text for token in self.nlp.make_doc(sentence) if not token.is_space]
