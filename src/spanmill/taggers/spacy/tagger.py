"""spaCy's own configuration and training loop, on our tokens."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import spacy
from spacy.cli.init_config import init_config
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.training.loop import create_train_batches, train_while_improving

from spanmill.errors import SpanmillError
from spanmill.runs import Run
from spanmill.scoring.matching import micro_f1
from spanmill.spans import Sentence, Span, SpanArray
from spanmill.tables import Examples
from spanmill.taggers.spacy.settings import Settings

log = logging.getLogger(__name__)

_TAGGING_BATCH = 256  # sentences
_SYNTAX = {"tagger", "morphologizer", "parser", "senter", "attribute_ruler", "lemmatizer"}
_WORDS_PER_STEP = 600  # about the mean of spaCy's growing batches
_MIN_STEPS_BETWEEN_EVALUATIONS = 30


@dataclass(frozen=True)
class Tagger:
    nlp: Language
    words: Callable[[str], list[str]] | None = None  # a ready-made pipeline's own way to split a sentence

    @classmethod
    def ready_made(cls, settings: Settings, threads: int) -> Self:
        return cls._with_tokenizer(spacy.load(str(settings.pipeline)))

    @classmethod
    def _with_tokenizer(cls, nlp: Language) -> Self:
        def words(sentence: str) -> list[str]:
            with nlp.memory_zone():
                return [token.text for token in nlp.make_doc(sentence) if not token.is_space]

        _disable_all_but_entities(nlp)
        return cls(nlp, words)

    @classmethod
    def train(cls, settings: Settings, train: Examples, validation: Examples, run: Run) -> Self:
        if settings.pipeline:
            return cls.ready_made(settings, run.threads)
        spacy.util.fix_random_seed(run.seed)
        tagger = cls(_blank_pipeline(settings))
        nlp, examples, held_out = tagger.nlp, tagger._examples(train), validation.sentences()
        optimizer = nlp.initialize(lambda: examples)
        best: tuple[float, bytes] = (-1.0, b"")

        def evaluate() -> tuple[float, dict[str, Any]]:
            # spaCy calls this with the averaged weights in place, and those are the ones to keep.
            nonlocal best
            predicted = [_spans(doc) for doc in tagger._pipe(held_out)]
            f1 = micro_f1(validation.span_array, SpanArray.from_spans(predicted, validation.bounds))
            if f1 >= best[0]:
                best = f1, nlp.to_bytes(exclude=["vocab", "tokenizer"])
            return f1, {}

        batcher = spacy.registry.resolve({"batcher": nlp.config["training"]["batcher"]})["batcher"]
        interval = max(_MIN_STEPS_BETWEEN_EVALUATIONS, int(train.bounds[-1]) // _WORDS_PER_STEP)
        for _, step, is_best in train_while_improving(
            nlp,
            optimizer,
            create_train_batches(nlp, lambda _: examples, batcher, settings.epochs),
            evaluate,
            dropout=settings.dropout,
            eval_frequency=interval,
            accumulate_gradient=1,
            patience=settings.patience * interval,
            max_steps=0,
            exclude=[],
            annotating_components=[],
            before_update=None,
        ):
            if is_best is not None and step["step"]:
                log.info(
                    "step %d, in epoch %d: validation F1 %.2f", step["step"], step["epoch"] + 1, step["score"]
                )
        with nlp.use_params(optimizer.averages):
            log.info("last step: validation F1 %.2f", evaluate()[0])
        nlp.from_bytes(best[1], exclude=["vocab", "tokenizer"])
        return tagger

    def tag(self, sentences: Sequence[Sentence]) -> list[tuple[Span, ...]]:
        with self.nlp.memory_zone():  # forgets new words afterwards, so memory does not grow with them
            return [_spans(doc) for doc in self._pipe(sentences)]

    def save(self, folder: Path) -> None:
        self.nlp.to_disk(folder / "spacy")

    @classmethod
    def load(cls, settings: Settings, folder: Path, threads: int) -> Self:
        nlp = spacy.load(folder / "spacy")
        return cls._with_tokenizer(nlp) if settings.pipeline else cls(nlp)

    def _pipe(self, sentences: Sequence[Sentence]) -> Any:
        return self.nlp.pipe(map(self._doc, sentences), batch_size=_TAGGING_BATCH)

    def _doc(self, sentence: Sentence) -> Doc:
        return Doc(self.nlp.vocab, words=[token or " " for token in sentence.tokens])

    def _examples(self, labelled: Examples) -> list[Example]:
        examples = []
        for sentence, spans in zip(labelled.sentences(), labelled.span_array.outermost().to_spans()):
            gold = self._doc(sentence)
            gold.set_ents([spacy.tokens.Span(gold, span.start, span.end, span.label) for span in spans])
            examples.append(Example(self._doc(sentence), gold))
        return [example for example in examples if len(example)]


def _blank_pipeline(settings: Settings) -> Language:
    try:
        config = init_config(lang=settings.language, pipeline=["ner"], optimize="efficiency")
    except ImportError as error:
        raise SpanmillError(f"language {settings.language!r}: {error}") from None
    config["training"]["optimizer"] |= {"learn_rate": settings.learning_rate, "use_averages": True}
    return spacy.util.load_model_from_config(config, auto_fill=True)


def _disable_all_but_entities(nlp: Language) -> None:
    """A stock pipeline spends most of its time on syntax. Any other part may need that, and keeps it."""
    makers = {name: nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
    if set(makers.values()) <= _SYNTAX | {"ner", "tok2vec", "transformer"}:
        for name, part in nlp.pipeline:
            if makers[name] != "ner" and "ner" not in map(
                makers.get, getattr(part, "listening_components", [])
            ):
                nlp.disable_pipe(name)


def _spans(doc: Doc) -> tuple[Span, ...]:
    return tuple(Span(entity.start, entity.end, entity.label_) for entity in doc.ents)
