"""Saves the training of a CNN. An interrupted one then reaches the weights of an unbroken one."""

import random
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from spacy.language import Language
from thinc.api import Model, Optimizer

from spanmill.files import atomic

_OPTIMIZER_STATE = ("mom1", "mom2", "averages")


@dataclass
class Progress:
    steps: int = 0
    shuffles: list[Any] = field(default_factory=list)  # the state of `random` as each epoch began
    best_f1: float = -1.0
    best_step: int = 0  # the first to reach it
    best_weights: bytes = b""


def save_checkpoint(file: Path, nlp: Language, optimizer: Optimizer, progress: Progress) -> None:
    parameters = [
        {"weights": layer.get_param(name), "updates": optimizer.nr_update[layer.id, name]}
        | {part: getattr(optimizer, part).get((layer.id, name)) for part in _OPTIMIZER_STATE}
        for layer, name in _parameters(nlp)
    ]
    states = {"random": random.getstate(), "numpy": np.random.get_state()}
    with atomic(file) as scratch:
        srsly.write_msgpack(scratch, {"progress": vars(progress), "parameters": parameters, **states})


def read_checkpoint(file: Path) -> tuple[Progress, dict[str, Any]]:
    """How far training got, and what `restore` takes."""
    saved: Any = srsly.read_msgpack(file, use_list=False)
    progress = Progress(**saved["progress"])
    progress.shuffles = list(progress.shuffles)
    return progress, saved


def restore(saved: dict[str, Any], nlp: Language, optimizer: Optimizer) -> None:
    # By their order, since the ids of layers differ from process to process. Read arrays are read-only.
    for (layer, name), state in zip(_parameters(nlp), saved["parameters"], strict=True):
        layer.set_param(name, state["weights"].copy())
        optimizer.nr_update[layer.id, name] = state["updates"]
        for part in _OPTIMIZER_STATE:
            if state[part] is not None:
                getattr(optimizer, part)[layer.id, name] = state[part].copy()
    random.setstate(saved["random"])
    np.random.set_state(saved["numpy"])


def _parameters(nlp: Language) -> list[tuple[Model, str]]:
    layers = (layer for _, part in nlp.pipeline for layer in part.model.walk())  # type: ignore[attr-defined]
    return [(layer, name) for layer in layers for name in layer.param_names if layer.has_param(name)]
