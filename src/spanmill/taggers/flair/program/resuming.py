"""Saves a training between epochs. An interrupted one then reaches the weights of an unbroken one."""

from pathlib import Path
from typing import Any

import flair
import torch
from flair.trainers.plugins import AnnealingPlugin, TrainerPlugin


class Resuming(TrainerPlugin):
    """The trainer must start after `epochs_done`. Its model has `state` and `restore`."""

    def __init__(self, file: Path) -> None:
        super().__init__()
        self.file = file
        self.saved = torch.load(file, map_location="cpu", weights_only=True) if file.exists() else {}
        self.epochs_done = self.saved.get("epochs_done", 0)

    @TrainerPlugin.hook
    def before_training_epoch(self, epoch: int, **_: Any) -> None:
        (annealing,) = (p.scheduler for p in self.trainer.plugins if isinstance(p, AnnealingPlugin))
        if self.saved:
            self._restore(annealing)
        elif epoch > 1:
            self._save(annealing, epoch - 1)

    def _save(self, annealing: Any, epochs_done: int) -> None:
        state = {
            "epochs_done": epochs_done,
            "model": self.model.state(),
            "optimizer": self.trainer.optimizer.state_dict(),
            "annealing": annealing.state_dict(),
            "random": torch.get_rng_state(),
            "cuda_random": torch.cuda.get_rng_state_all() if flair.device.type == "cuda" else [],
        }
        scratch = self.file.with_suffix(".partial")
        scratch.parent.mkdir(parents=True, exist_ok=True)
        torch.save(state, scratch)
        scratch.replace(self.file)

    def _restore(self, annealing: Any) -> None:
        saved, self.saved = self.saved, {}
        self.model.restore(saved["model"], self.epochs_done)
        self.trainer.optimizer.load_state_dict(saved["optimizer"])
        annealing.load_state_dict(saved["annealing"])
        torch.set_rng_state(saved["random"])
        torch.cuda.set_rng_state_all(saved["cuda_random"])
