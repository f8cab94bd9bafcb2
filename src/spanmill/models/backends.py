"""Loads a model on a named back end."""

from itertools import cycle
from pathlib import Path
from typing import Any, cast

from filelock import FileLock
from safetensors import SafetensorError

from spanmill.engine.cascade import Cascade
from spanmill.engine.voting import Ensemble
from spanmill.errors import SpanmillError
from spanmill.files import atomic, digest, digest_json
from spanmill.machine import cache_folder, cpu_name
from spanmill.models.labels import Relabelled
from spanmill.models.manifest import CASCADE, MANIFEST, read_manifest
from spanmill.models.origin import Origin
from spanmill.stamps import code_stamp
from spanmill.taggers.protocol import Encoder, Student, Tags

NATIVE, FP32, BF16, INT8 = "native", "fp32", "bf16", "int8"  # native is whatever the model's settings say


class NoExportError(SpanmillError):
    """The int8 back end does not know this architecture."""


def has_backends(origin: Origin) -> bool:
    return hasattr(origin.spec().settings, "precision")


def exact_backend(origin: Origin) -> str:
    return "+".join(FP32 if has_backends(member) else NATIVE for member in origin.members)


def open_tagger(origin: Origin, backend: str, threads: int) -> Tags:
    """For a model that is made of others, `backend` may name one for each, as in `int8+bf16`."""
    manifest = origin.manifest
    if manifest.parts():
        parts = [open_tagger(m, name, threads) for m, name in zip(origin.members, cycle(backend.split("+")))]
        if manifest.family == CASCADE:
            return Cascade(cast(Student, parts[0]), parts[1], manifest.settings["threshold"])
        return Ensemble(parts, manifest.settings["votes"])
    tagger = _open(origin, backend, threads)
    return tagger if manifest.label_map is None else Relabelled(tagger, manifest.label_map, manifest.labels)


def _open(origin: Origin, backend: str, threads: int) -> Tags:
    if backend == INT8:
        from spanmill.engine.int8.runtime import load_export

        return load_export(_export(origin), threads)
    spec = origin.spec() if backend == NATIVE else origin.spec(precision=backend)
    family: Any = spec.tagger_class()
    try:
        if origin.folder and (origin.folder / MANIFEST).exists():
            if read_manifest(origin.folder) != origin.manifest:
                raise SpanmillError(f"{origin.folder}: the model was replaced while in use. Start again.")
            return family.load(spec.settings, origin.folder, threads)
        tagger = family.ready_made(spec.settings, threads)
        if origin.rules_file and digest(origin.rules_file) != origin.manifest.inputs:
            raise SpanmillError(f"{origin.rules_file}: the rules were edited while in use. Start again.")
        return tagger
    except (OSError, SafetensorError) as error:
        raise SpanmillError(
            f"{origin.folder or spec.name}: the model is incomplete ({error}). Copy or train it again."
        ) from None


def export_folder(origin: Origin) -> Path:
    """In the cache, for this model, this processor and this code."""
    code = [code_stamp(f"spanmill.engine.int8.{part}") for part in ("export", "runtime")]
    return cache_folder() / "exports" / digest_json([origin.digest, cpu_name(), code])[:32]


def _export(origin: Origin) -> Path:
    folder = export_folder(origin) / INT8
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            from spanmill.engine.int8.export import write_export
            from spanmill.neural.bert_weights import bert_weights

            full = cast(Encoder, _open(origin, FP32, 1))
            if not (weights := bert_weights(*full.parts())):
                raise NoExportError(f"{origin.manifest.tagger}: its architecture has no int8 back end.")
            with atomic(folder) as scratch:
                write_export(weights, full.engine(), scratch)
    return folder
