"""A reproducible named-entity-recognition pipeline.

The public names load on first use, so importing the package costs no torch, spaCy or Arrow.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from spanmill.errors import SpanmillError
from spanmill.telemetry import switch_off_telemetry

if TYPE_CHECKING:
    from spanmill.api.checking import check
    from spanmill.api.choosing import choose
    from spanmill.api.distilling import distill
    from spanmill.api.ensembles import ensemble
    from spanmill.api.evaluating import evaluate
    from spanmill.api.exporting import export_model
    from spanmill.api.reading import read, read_corpus
    from spanmill.api.scoring import score
    from spanmill.api.suggesting import suggest
    from spanmill.api.tagging import estimate, tag
    from spanmill.api.training import train
    from spanmill.api.zero_shot import zero_shot
    from spanmill.archive.views.search import find
    from spanmill.models.model import Model, load
    from spanmill.models.texts import Entity
    from spanmill.spans import Sentence, Span
    from spanmill.stats import compare

switch_off_telemetry()

__all__ = [
    "Entity",
    "Model",
    "Sentence",
    "Span",
    "SpanmillError",
    "check",
    "choose",
    "compare",
    "distill",
    "ensemble",
    "estimate",
    "evaluate",
    "export_model",
    "find",
    "load",
    "read",
    "read_corpus",
    "score",
    "suggest",
    "tag",
    "train",
    "zero_shot",
]

_MODULE_OF = {
    "Entity": "models.texts",
    "Model": "models.model",
    "Sentence": "spans",
    "Span": "spans",
    "check": "api.checking",
    "choose": "api.choosing",
    "compare": "stats",
    "distill": "api.distilling",
    "ensemble": "api.ensembles",
    "estimate": "api.tagging",
    "evaluate": "api.evaluating",
    "export_model": "api.exporting",
    "find": "archive.views.search",
    "load": "models.model",
    "read": "api.reading",
    "read_corpus": "api.reading",
    "score": "api.scoring",
    "suggest": "api.suggesting",
    "tag": "api.tagging",
    "train": "api.training",
    "zero_shot": "api.zero_shot",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'spanmill' has no attribute {name!r}")
    return getattr(import_module(f"spanmill.{_MODULE_OF[name]}"), name)
