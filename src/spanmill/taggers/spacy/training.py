"""spaCy's own training loop, which keeps the weights that our scorer likes best."""

import logging
import random
import sys
from collections.abc import Iterator
from typing import Any

import spacy
from spacy.language import Language
from spacy.training import Example
from spacy.training.loop import train_while_improving
from thinc.api import Optimizer

from spanmill.runs import Run
from spanmill.scoring.matching import micro_f1
from spanmill.spans import SpanArray
from spanmill.tables import Examples
from spanmill.taggers.spacy.checkpoint import Progress, read_checkpoint, restore, save_checkpoint
from spanmill.taggers.spacy.docs import to_examples
from spanmill.taggers.spacy.settings import Settings
from spanmill.taggers.spacy.tagging import find_spans

log = logging.getLogger(__name__)

_WORDS_PER_STEP = 600  # about the mean of spaCy's growing batches
_MIN_STEPS_BETWEEN_EVALUATIONS = 30
_WARMUP_SHARE = 0.1
_UNCHANGED = ["vocab", "tokenizer"]

Batches = Iterator[tuple[int, list[Example]]]  # each with its epoch


def fit(nlp: Language, settings: Settings, train: Examples, validation: Examples, run: Run) -> None:
    examples, training = to_examples(nlp.vocab, train), nlp.config["training"]
    batcher = _batcher(training["batcher"], settings)
    steps = _steps_of_an_epoch(examples, batcher, settings)
    _set_rate(training["optimizer"], settings, steps * settings.epochs)
    optimizer, interval = nlp.initialize(lambda: examples), max(_MIN_STEPS_BETWEEN_EVALUATIONS, steps)

    checkpoint = run.checkpoints / "spacy.msgpack"
    progress, saved = read_checkpoint(checkpoint) if checkpoint.exists() else (Progress(), {})
    batches = _batches(examples, batcher, settings.epochs, progress.shuffles)
    if saved:
        log.info("resuming at step %d", progress.steps)
        for _ in range(progress.steps):
            next(batches)
        restore(saved, nlp, optimizer)

    for step, epoch in enumerate(_updates(nlp, optimizer, batches, settings), progress.steps):
        progress.steps = step + 1
        if step % interval:
            continue
        f1 = _evaluate(nlp, optimizer, validation, progress)
        if step and validation:
            log.info("step %d, in epoch %d: validation F1 %.2f", step, epoch + 1, f1)
        if validation and step - progress.best_step >= settings.patience * interval:
            break
        if step and not settings.encoder:  # an encoder's weights and schedule are not in a checkpoint
            save_checkpoint(checkpoint, nlp, optimizer, progress)
    f1 = _evaluate(nlp, optimizer, validation, progress)
    log.info("last step%s", f": validation F1 {f1:.2f}" if validation else "")
    nlp.from_bytes(progress.best_weights, exclude=_UNCHANGED)


def _batches(examples: list[Example], batcher: Any, epochs: int, shuffles: list[Any]) -> Batches:
    """As spaCy's `create_train_batches`. It notes each epoch's shuffle, and repeats those already noted."""
    examples = list(examples)
    for epoch in range(epochs):
        if epoch == len(shuffles):
            shuffles.append(random.getstate())
        random.setstate(shuffles[epoch])
        random.shuffle(examples)
        yield from ((epoch, batch) for batch in batcher(examples))


def _updates(nlp: Language, optimizer: Optimizer, batches: Batches, settings: Settings) -> Iterator[int]:
    """Gives the epoch after each update. spaCy's count of steps cannot resume, so it judges nothing."""
    for _, step, _ in train_while_improving(
        nlp,
        optimizer,
        batches,
        lambda: (0.0, {}),
        dropout=settings.dropout,
        eval_frequency=sys.maxsize,
        accumulate_gradient=nlp.config["training"]["accumulate_gradient"],
        patience=0,
        max_steps=0,
        exclude=[],
        annotating_components=[],
        before_update=None,
    ):
        yield step["epoch"]


def _evaluate(nlp: Language, optimizer: Optimizer, validation: Examples, progress: Progress) -> float:
    """The F1 of the averaged weights. Unless earlier ones did better, they are kept."""
    with nlp.use_params(optimizer.averages):
        predicted = SpanArray.from_spans(find_spans(nlp, validation.sentences()), validation.bounds)
        f1 = micro_f1(validation.span_array, predicted)
        if f1 > progress.best_f1:
            progress.best_step = progress.steps - 1
        if f1 >= progress.best_f1:
            progress.best_f1, progress.best_weights = f1, nlp.to_bytes(exclude=_UNCHANGED)
    return f1


def _batcher(config: dict[str, Any], settings: Settings) -> Any:
    config |= {"discard_oversize": False, "size": settings.batch_size or config["size"]}
    return spacy.registry.resolve({"batcher": config})["batcher"]


def _steps_of_an_epoch(examples: list[Example], batcher: Any, settings: Settings) -> int:
    if settings.encoder or settings.batch_size:
        return sum(1 for _ in batcher(examples))
    return sum(map(len, examples)) // _WORDS_PER_STEP


def _set_rate(optimizer: dict[str, Any], settings: Settings, steps: int) -> None:
    if not settings.encoder:
        optimizer |= {"learn_rate": settings.learning_rate or optimizer["learn_rate"], "use_averages": True}
        return
    # spaCy's schedule has 20,000 steps whatever the data, so a small corpus would end while it warms up.
    rate = optimizer["learn_rate"]
    rate["warmup_steps"] = min(rate["warmup_steps"], int(steps * _WARMUP_SHARE))
    rate["total_steps"] = steps
    rate["initial_rate"] = settings.learning_rate or rate["initial_rate"]
