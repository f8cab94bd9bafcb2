"""Chooses the fastest back end that finds what the full model finds, and remembers it for this machine."""

import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from math import ceil
from pathlib import Path

from spanmill.files import read_json, write_json
from spanmill.machine import visible_gpus
from spanmill.models.backends import (
    BF16,
    FP32,
    INT8,
    NATIVE,
    NoExportError,
    export_folder,
    has_backends,
    open_tagger,
)
from spanmill.models.origin import Origin
from spanmill.models.texts import sentences_of
from spanmill.scoring.matching import micro_f1
from spanmill.spans import Sentence, Span, SpanArray, bounds_of
from spanmill.taggers.protocol import Tags

log = logging.getLogger(__name__)

MIN_AGREEMENT = 97.0  # F1 of a back end's entities against the full model's
SAMPLE_CHARACTERS = 200_000
# A check on so many entities counts for this input; is remembered for any; stops.
_MIN_ENTITIES, _LASTING_ENTITIES, _ENOUGH_ENTITIES = 30, 200, 400
_SENTENCES_AT_ONCE = 250
_CLEARLY_FASTER = 1.25  # so that noise in a timing does not decide

Found = list[tuple[Span, ...]]


def choose_backend(origin: Origin, sample: Sequence[str], threads: int) -> str:
    """`sample` has texts like those to be tagged."""
    return "+".join(
        remembered_backend(member) or _check(member, sample, threads) for member in origin.members
    )


def remembered_backend(origin: Origin) -> str | None:
    if not has_backends(origin):
        return NATIVE
    return read_json(path)["backend"] if (path := _verdict(origin)).exists() else None


def _verdict(origin: Origin) -> Path:
    return export_folder(origin) / ("checked-gpu.json" if visible_gpus() else "checked.json")


def _check(origin: Origin, texts: Sequence[str], threads: int) -> str:
    name, full = origin.manifest.tagger, open_tagger(origin, FP32, threads)
    log.info("%s: checking faster back ends against the full model", name)
    started = time.perf_counter()
    sentences, expected = _enough(full, sentences_of(texts, full, origin.manifest.style))
    seconds, entities = {FP32: time.perf_counter() - started}, sum(map(len, expected))
    if entities < _MIN_ENTITIES:
        log.info("%s: %d entities are too few to tell, so the full model runs", name, entities)
        return FP32
    agreement = {FP32: 100.0}
    for backend in _candidates():
        with suppress(NoExportError):
            tagger = open_tagger(origin, backend, threads)
            tagger.tag(sentences[:_SENTENCES_AT_ONCE] if visible_gpus() else [])  # a GPU starts slowly
            started = time.perf_counter()
            found = tagger.tag(sentences)
            seconds[backend] = time.perf_counter() - started
            agreement[backend] = agreement_of(expected, found, sentences)
    chosen = best_backend(agreement, seconds)
    figures = ", ".join(f"{backend} {f1:.1f}" for backend, f1 in agreement.items() if backend != FP32)
    log.info("%s: agreement on %d entities is %s, and %s runs", name, entities, figures or "moot", chosen)
    if entities >= _LASTING_ENTITIES:
        write_json(_verdict(origin), {"backend": chosen, "entities": entities, "agreement": agreement})
    return chosen


def best_backend(agreement: dict[str, float], seconds: dict[str, float]) -> str:
    """Of those that agree, the most reduced, unless another is clearly faster."""
    passed = [backend for backend in (INT8, BF16, FP32) if agreement.get(backend, 0) >= MIN_AGREEMENT]
    fastest = min(seconds[backend] for backend in passed)
    return next(backend for backend in passed if seconds[backend] <= _CLEARLY_FASTER * fastest)


def agreement_of(expected: Found, found: Found, sentences: Sequence[Sentence]) -> float:
    bounds = bounds_of(len(sentence.tokens) for sentence in sentences)
    return micro_f1(SpanArray.from_spans(expected, bounds), SpanArray.from_spans(found, bounds))


def _enough(full: Tags, sentences: list[Sentence]) -> tuple[list[Sentence], Found]:
    """Sentences from all over the sample, until they hold enough entities, and what the full model finds."""
    taken: list[Sentence] = []
    found: Found = []
    stride = ceil(len(sentences) / _SENTENCES_AT_ONCE)
    for first in range(stride):
        taken += sentences[first::stride]
        found += full.tag(sentences[first::stride])
        if sum(map(len, found)) >= _ENOUGH_ENTITIES:
            break
    return taken, found


def _candidates() -> list[str]:
    from spanmill.neural.hardware import pick_device, uses_bf16

    device = pick_device()
    runs_here = {INT8: device.type == "cpu", BF16: uses_bf16(device, "auto")}
    return [backend for backend, runs in runs_here.items() if runs]
