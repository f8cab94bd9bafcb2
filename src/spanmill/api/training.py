"""Trains a model outside the pipeline."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from spanmill.api.reading import resolve
from spanmill.corpora.sources import CorpusSource
from spanmill.corpora.splitting import complete_splits, subsample
from spanmill.errors import SpanmillError
from spanmill.files import digest_json, remove
from spanmill.formats.options import ReadOptions
from spanmill.lineage.corpora import cache_tokens, raw_corpus, splits_in_memory
from spanmill.lineage.graph import Lineage
from spanmill.lineage.models import bases, made_model
from spanmill.lineage.recording import begin, record_command, with_tagger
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
    made_from: Sequence[Lineage] = (),
    **reading: Any,
) -> Model:
    """Validate `data`, train the named tagger with changed `settings`, and save the model in `out`.

    Without a validation split, a tenth is held out. The same call after an interruption resumes.
    `made_from` is the lineage of data in memory, as `read_traced` gives it. `reading` is as for `read`.
    """
    spec, out = current_workspace().params.tagger(tagger, settings), Path(out).resolve()
    spec.require_framework()
    refuse_to_overwrite(out)
    record, (corpus, source, raw) = begin("train"), read_traced(data, **reading)

    from spanmill.validation.gate import require_valid  # takes seconds, so mistakes above come first

    require_valid(str(data) if raw else "the data", corpus, source.declared if source else None)
    corpus, threads = complete_splits(corpus, ("validation",)), threads or usable_cores()
    size = source.entry.train_sentences if source else None
    corpus["train"] = subsample(corpus["train"], size)
    learnt = splits_in_memory(corpus, raw or made_from, size)
    cache_tokens(learnt, corpus["train"])
    types = source.descriptions() if source and spec.settings.reads_descriptions() else {}
    digests = [learnt.subject.facts["digests"][split] for split in ("train", "validation")]
    inputs = digest_json([digests, asdict(spec), seed, threads, spec.stamp(), types])
    # Nobody has asked for a score that may take minutes or cost money.
    test = corpus.get("test") if spec.settings.is_timed() and not spec.settings.is_ready_made() else None
    with checkpoints(out) as folder:
        run = Run(seed=seed, threads=threads, checkpoints=folder / inputs, descriptions=types)
        trained = train_model(spec, corpus["train"], corpus["validation"], run, inputs, out, test)
        origin = find_model(out)
        made = made_model(origin, [learnt, *bases(origin)], measured_on=learnt.subject.name)
        choices = {"seeds": [seed], "threads": threads, **origin.manifest.settings, "grid": spec.grid}
        record_command(with_tagger(record, spec), made, out, choices)
    return Model(origin, threads, native=trained)


def read_traced(
    data: str | Path | Examples | Corpus, **reading: Any
) -> tuple[Corpus, CorpusSource | None, list[Lineage]]:
    """The splits, their source if they have a name, and their raw files unless they were in memory."""
    if not isinstance(data, str | Path):
        return {"train": data} if isinstance(data, Examples) else data, None, []
    corpus, source = resolve(data, ReadOptions(**reading))
    return corpus, source, [raw_corpus(data, source, current_workspace().root, reading)]


def refuse_to_overwrite(out: Path) -> None:
    try:
        if out.exists() and (out.is_file() or any(out.iterdir())):
            read_manifest(out)
    except SpanmillError:
        raise SpanmillError(f"{out}: this holds something other than a model. Choose a new folder.") from None
    if Path.cwd().is_relative_to(out):
        raise SpanmillError(f"{out}: a model replaces its folder, so name one below the working directory.")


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
