"""Runs Flair's trainer, with spanmill as the judge of each epoch."""

from collections.abc import Callable
from tempfile import TemporaryDirectory
from typing import Any

import flair
import torch
from flair.data import Corpus, Sentence
from flair.trainers import ModelTrainer
from flair.training_utils import Result
from network import CONTEXTUAL, LAYER, Network, batches, sentence_of
from stack import make

Judge = Callable[[dict[str, Any]], float]
_WORDS = 1024  # in a batch whose loss is measured


class Learner(Network):
    """Remembers its best epoch in memory, where Flair would pickle it."""

    judge: Judge
    validation: list[Sentence]
    epoch, best_f1 = 0, -1.0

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
            learned = ((name, value) for name, value in self.named_parameters() if value.grad is not None)
            self.best_f1, self.best = f1, {name: value.detach().clone() for name, value in learned}
        return Result(f1, "", scores={"loss": self._validation_loss()})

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
    judge: Judge,
) -> Network:
    flair.set_seed(seed)
    sentences, held_out = ([_labelled(*row) for row in rows] for rows in (train, validation))
    corpus = Corpus(sentences, held_out, sample_missing_splits=False)
    stack = [make(*embedding, corpus) for embedding in settings["embeddings"]]
    learner = Learner(stack, tags, settings["hidden_size"])
    learner.judge, learner.validation, learner.best = judge, held_out, {}
    if settings["cache_embeddings"]:
        learner.embed_in_context(sentences)
    with TemporaryDirectory() as scratch:
        ModelTrainer(learner, corpus).train(
            scratch,
            learning_rate=settings["learning_rate"],
            mini_batch_size=settings["batch_size"],
            max_epochs=settings["epochs"],
            patience=settings["patience"],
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
