"""Runs Flair's trainer, with spanmill as the judge of each epoch."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import flair
import torch
from flair.data import Corpus, Sentence
from flair.trainers import ModelTrainer
from flair.training_utils import Result
from loss import crf_loss
from network import CONTEXTUAL, LAYER, Network, batches, sentence_of
from resuming import Resuming
from stack import make
from torch import Tensor

Judge = Callable[[dict[str, Any]], float]
_WORDS = 1024  # in a batch whose loss is measured


class Learner(Network):
    """Remembers its best epoch in memory, where Flair would pickle it."""

    def __init__(self, *shape: Any, validation: list[Sentence], judge: Judge) -> None:
        super().__init__(*shape)
        self.validation, self.judge = validation, judge
        self.epoch, self.best_f1 = 0, -1.0
        self.best: dict[str, Tensor] = {}
        self.crf.forward = lambda emissions: emissions  # `crf_loss` needs no square of tags for each word

    def _calculate_loss(self, scores: tuple[Tensor, Tensor, Tensor], labels: Tensor) -> tuple[Tensor, int]:
        emissions, lengths, transitions = scores
        return crf_loss(emissions, lengths.tolist(), transitions, labels), len(labels)

    def train(self, mode: bool = True) -> "Learner":
        super().train(mode)
        for embedding in self.stack:
            if isinstance(embedding, CONTEXTUAL):
                embedding.eval()  # no dropout, so that cached and fresh embeddings agree
        return self

    def evaluate(self, *_: Any, **__: Any) -> Result:
        self.epoch += 1
        f1 = self.judge(self.weigh(self.validation, keep=True) | {"epoch": self.epoch})
        if f1 > self.best_f1 or self.best_f1 == 0:  # until something is found, later is better
            self.best_f1, self.best = f1, self._learned()
        return Result(f1, "", scores={"loss": self._validation_loss()})

    def state(self) -> dict[str, Any]:
        return {"weights": self._learned(), "best": self.best, "best_f1": self.best_f1}

    def restore(self, state: dict[str, Any], epochs_done: int) -> None:
        self.load_state_dict(state["weights"], strict=False)
        self.best, self.best_f1, self.epoch = state["best"], state["best_f1"], epochs_done

    def _learned(self) -> dict[str, Tensor]:
        return {name: w.detach().clone() for name, w in self.named_parameters() if w.grad is not None}

    @torch.no_grad()
    def _validation_loss(self) -> float:
        """Between equal scores, Flair's annealing goes by this."""
        total, changing = 0.0, [e.name for e in self.stack if not e.static_embeddings]
        for group in batches(list(map(len, self.validation)), _WORDS):
            batch = [self.validation[index] for index in group]
            total += self.forward_loss(batch)[0].item()
            for sentence in batch:  # or the next epoch would reuse them
                sentence.clear_embeddings(changing)
        return total


def train(
    settings: dict[str, Any],
    seed: int,
    tags: list[str],
    train: list[Any],
    validation: list[Any],
    checkpoint: str,
    judge: Judge,
) -> Network:
    flair.set_seed(seed)
    sentences, held_out = ([_labelled(*row) for row in rows] for rows in (train, validation))
    corpus = Corpus(sentences, held_out, sample_missing_splits=False)
    stack = [make(*embedding, corpus) for embedding in settings["embeddings"]]
    learner = Learner(stack, tags, settings["hidden_size"], validation=held_out, judge=judge)
    resuming = Resuming(Path(checkpoint))
    if settings["cache_embeddings"]:
        learner.embed_in_context(sentences)
    with TemporaryDirectory() as scratch:
        ModelTrainer(learner, corpus).train(
            scratch,
            learning_rate=settings["learning_rate"],
            mini_batch_size=settings["batch_size"],
            max_epochs=settings["epochs"],
            patience=settings["patience"],
            epoch=resuming.epochs_done,
            plugins=[resuming],
            train_with_dev=not held_out,  # or Flair would take a falling training loss for a setback
            embeddings_storage_mode="cpu" if settings["cache_embeddings"] else "none",
            use_final_model_for_eval=True,  # so that it saves no best model
            save_final_model=False,
            create_file_logs=False,
            create_loss_file=False,
        )
    learner.load_state_dict(learner.best, strict=False)
    learner.validation, learner.best, learner.model_card = [], {}, None  # frees the cached embeddings
    return learner.eval()


def _labelled(tokens: list[str], spans: list[tuple[int, int, str]]) -> Sentence:
    sentence = sentence_of(tokens)
    for start, end, label in spans:
        sentence[start:end].add_label(LAYER, label)
    return sentence
