"""The one training loop. An interrupted run resumes to the very weights that an unbroken one reaches."""

import logging
import os
import time
from dataclasses import asdict, dataclass, field
from math import ceil
from typing import Protocol

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from spanmill.engine.batching import shuffled_batches
from spanmill.files import atomic
from spanmill.neural.dropout import use_pooled_dropout
from spanmill.neural.optimizer import Optimizer
from spanmill.neural.schedule import Schedule
from spanmill.runs import Run
from spanmill.spans import Ints

log = logging.getLogger(__name__)

CHECKPOINT_SECONDS = 60.0
CHECKPOINT_COST = 0.02  # the most of the time that saving a large model may take
MIN_BATCHES = 20  # an epoch; small data gets smaller batches, since it needs updates more than speed


class Task(Protocol):
    """What a family hands to the loop."""

    network: nn.Module
    lengths: Ints  # of the training items

    def rate_factor(self, parameter: str) -> float:
        """This parameter's learning rate, as a multiple of the schedule's."""

    def loss(self, items: Ints) -> Tensor:
        """Summed over the items' words."""

    def validation_f1(self) -> float | None:
        """None without enough validation data. Every epoch then counts as the best so far."""


@dataclass
class Progress:
    epoch: int = 0
    batch: int = 0
    scores: list[float] = field(default_factory=list)

    @property
    def epochs_since_best(self) -> int:
        """A tie counts as the best, so that a model which has yet to find an entity trains on."""
        return int(np.argmax(self.scores[::-1])) if self.scores else 0


def fit(task: Task, schedule: Schedule, run: Run) -> None:
    """Train `task.network`, and leave it with the weights of its best epoch."""
    # Without these, CUDA sums in an order that varies from run to run.
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    before = torch.are_deterministic_algorithms_enabled()
    torch.use_deterministic_algorithms(before or next(task.network.parameters()).is_cuda)
    try:
        _Loop(task, schedule, run).train()
    finally:
        torch.use_deterministic_algorithms(before)


class _Loop:
    def __init__(self, task: Task, schedule: Schedule, run: Run) -> None:
        self.task, self.schedule, self.seed = task, schedule, run.seed
        use_pooled_dropout(task.network)
        self.trained = {name: p for name, p in task.network.named_parameters() if p.requires_grad}
        self.optimizer = Optimizer(self.trained, schedule, task.rate_factor)
        self.budget = int(np.clip(task.lengths.sum() // MIN_BATCHES, 16, schedule.batch_size))
        self.progress = Progress()
        self.best: dict[str, Tensor] = {}
        self.checkpoint = run.checkpoints / "loop.pt"
        self.next_checkpoint = time.monotonic() + CHECKPOINT_SECONDS
        if self.checkpoint.exists():
            self._resume()

    def train(self) -> None:
        progress, schedule = self.progress, self.schedule
        while progress.epoch < schedule.epochs and progress.epochs_since_best < schedule.patience:
            self._train_epoch()
            f1 = self.task.validation_f1()
            progress.scores.append(f1 or 0.0)
            progress.epoch, progress.batch = progress.epoch + 1, 0
            score = "" if f1 is None else f": validation F1 {f1:.2f}"
            log.info("epoch %d of %d%s", progress.epoch, schedule.epochs, score)
            if progress.epochs_since_best == 0:
                self.best = {name: p.detach().to("cpu", copy=True) for name, p in self.trained.items()}
        self.task.network.load_state_dict(self.best, strict=False)
        self.optimizer.close()

    def _train_epoch(self) -> None:
        progress = self.progress
        random = np.random.default_rng([self.seed, progress.epoch])
        batches = shuffled_batches(self.task.lengths, self.budget, random)
        least = ceil(self.schedule.min_updates / self.schedule.epochs)
        while 0 < len(batches) < least:
            batches += shuffled_batches(self.task.lengths, self.budget, random)[: least - len(batches)]
        seeds = random.integers(1 << 62, size=len(batches)).tolist()
        self.task.network.train()
        title = f"epoch {progress.epoch + 1}"
        for index in tqdm(range(progress.batch, len(batches)), title, leave=False, disable=None):
            torch.manual_seed(seeds[index])  # so a checkpoint needs no random state
            # A constant divisor weighs every word alike, however full its batch is.
            loss = self.task.loss(batches[index]) / self.budget
            self.optimizer.step(loss, (progress.epoch + (index + 0.5) / len(batches)) / self.schedule.epochs)
            progress.batch = index + 1
            if time.monotonic() >= self.next_checkpoint:
                self._save()

    def _save(self) -> None:
        started = time.monotonic()
        state = {"optimizer": self.optimizer.state(), "best": self.best, "progress": asdict(self.progress)}
        with atomic(self.checkpoint) as scratch:
            torch.save(state, scratch)
        now = time.monotonic()
        self.next_checkpoint = now + max(CHECKPOINT_SECONDS, (now - started) / CHECKPOINT_COST)

    def _resume(self) -> None:
        state = torch.load(self.checkpoint, map_location="cpu", weights_only=True)
        self.optimizer.restore(state["optimizer"])
        self.best, self.progress = state["best"], Progress(**state["progress"])
        log.info("resuming at epoch %d, batch %d", self.progress.epoch + 1, self.progress.batch)
