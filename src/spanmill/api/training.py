"""Trains a model outside the pipeline."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from spanmill.api.reading import resolve
from spanmill.corpora.splitting import complete_splits, subsample
from spanmill.errors import SpanmillError
from spanmill.files import digest_json, remove
from spanmill.formats.options import ReadOptions
from spanmill.machine import usable_cores
from spanmill.models.manifest import read_manifest
from spanmill.models.model import Model
from spanmill.models.origin import find_model
from spanmill.runs import Run
from spanmill.scaffold import current_workspace
from spanmill.tables import Corpus, Examples
from spanmill.training import train_model


def train(
    data: str | Path | Examples | Corpus,
    tagger: str,
    out: str | Path,
    *,
    settings: dict[str, Any] | None = None,
    seed: int = 1,
    threads: int | None = None,
    tag_column: int | str | None = None,
) -> Model:
    """Validate `data`, train the named tagger with changed `settings`, and save the model in `out`.

    Without a validation split, a tenth is held out. The same call after an interruption resumes.
    """
    spec, out = current_workspace().params.tagger(tagger, settings), Path(out).resolve()
    spec.require_framework()
    refuse_to_overwrite(out)
    if isinstance(data, str | Path):
        name, (corpus, source) = str(data), resolve(data, ReadOptions(tag_column=tag_column))
    else:
        name, corpus, source = "the data", {"train": data} if isinstance(data, Examples) else data, None

    from spanmill.validation.gate import require_valid  # takes seconds, so mistakes above come first

    require_valid(name, corpus, source.declared if source else None)
    corpus, threads = complete_splits(corpus, ("validation",)), threads or usable_cores()
    splits = (
        subsample(corpus["train"], source.entry.train_sentences if source else None),
        corpus["validation"],
    )
    types = source.descriptions() if source and spec.settings.reads_descriptions() else {}
    inputs = digest_json([list(map(_digest, splits)), asdict(spec), seed, threads, spec.stamp(), types])
    with checkpoints(out) as folder:
        run = Run(seed=seed, threads=threads, checkpoints=folder / inputs, descriptions=types)
        trained = train_model(spec, *splits, run, inputs, out)
    return Model(find_model(out), threads, native=trained)


def refuse_to_overwrite(out: Path) -> None:
    try:
        if out.exists() and (out.is_file() or any(out.iterdir())):
            read_manifest(out)
    except SpanmillError:
        raise SpanmillError(f"{out}: this holds something other than a model. Choose a new folder.") from None
    if Path.cwd().is_relative_to(out):
        raise SpanmillError(f"{out}: a model replaces its folder, so name one below the working directory.")


def _digest(examples: Examples) -> str:
    rows = examples.table.select(["doc_id", "tokens", "spans"]).to_batches(10_000)
    return hashlib.sha256(
        "".join(repr(row) for batch in rows for row in batch.to_pylist()).encode()
    ).hexdigest()


@contextmanager
def checkpoints(out: Path) -> Iterator[Path]:
    """A folder beside `out` that stays until training has succeeded."""
    folder = out.with_name(f".{out.name}.checkpoints")
    try:
        with FileLock(folder / "lock", timeout=0):
            yield folder
    except Timeout:
        raise SpanmillError(
            f"{out}: another run is training into this folder. Wait, or choose another."
        ) from None
    remove(folder)
