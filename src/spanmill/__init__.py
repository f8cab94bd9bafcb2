"""A reproducible named-entity-recognition pipeline.

The public names load on first use, so importing the package costs no torch, spaCy or Arrow.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from spanmill.errors import SpanmillError
from spanmill.telemetry import switch_off_telemetry

if TYPE_CHECKING:
    from spanmill.api.reading import read, read_corpus
    from spanmill.api.scoring import evaluate, score
    from spanmill.api.training import train
    from spanmill.model import Entity, Model, load
    from spanmill.spans import Sentence, Span
    from spanmill.stats import compare

switch_off_telemetry()

__all__ = [
    "Entity",
    "Model",
    "Sentence",
    "Span",
    "SpanmillError",
    "compare",
    "evaluate",
    "load",
    "read",
    "read_corpus",
    "score",
    "train",
]

_MODULE_OF = {
    "Entity": "model",
    "Model": "model",
    "Sentence": "spans",
    "Span": "spans",
    "compare": "stats",
    "evaluate": "api.scoring",
    "load": "model",
    "read": "api.reading",
    "read_corpus": "api.reading",
    "score": "api.scoring",
    "train": "api.training",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'spanmill' has no attribute {name!r}")
    return getattr(import_module(f"spanmill.{_MODULE_OF[name]}"), name)
