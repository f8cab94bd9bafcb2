"""The artifacts for labelled data: its raw files, and the splits that were read from them."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pyarrow.compute as pc
from filelock import FileLock

from spanmill.corpora.entry import CorpusEntry
from spanmill.corpora.made import is_made
from spanmill.corpora.sources import CorpusSource
from spanmill.files import digest_json, files_under
from spanmill.formats.companions import files_needed
from spanmill.formats.parquet import write_table
from spanmill.lineage.folders import cached_tokens
from spanmill.lineage.graph import Lineage, folder_and_files, hashed
from spanmill.lineage.records import Artifact
from spanmill.tables import Corpus, Examples


def raw_corpus(data: str | Path, source: CorpusSource | None, root: Path, reading: dict[str, Any]) -> Lineage:
    """The files behind what `resolve` has read. `root` is the workspace that knows `source`."""
    if not source:
        name = Path(data).resolve().name if Path(data).exists() else str(data)
        source, root = CorpusSource(name, CorpusEntry(path=str(data)), None), Path()
    source = replace(source, entry=replace(source.entry, **{key: v for key, v in reading.items() if v}))
    name, facts, own = source.name, about(source), source.entry.own_files(root)
    if not own:
        with TemporaryDirectory() as scratch:
            source.fetch(folder := Path(scratch), root)
            return Lineage.of(hashed("raw corpus", name, folder, files_under(folder), facts=facts))
    if not own.exists():  # a data set on the Hub, of which only the splits have a digest
        return Lineage.of(Artifact(kind="raw corpus", name=name, digest=digest_json(name), facts=facts))
    folder, files = own_files(own)
    return Lineage.of(hashed("raw corpus", name, folder, files, facts=facts), place=folder)


def own_files(path: Path) -> tuple[Path, list[Path]]:
    return folder_and_files(path) if path.is_dir() else (path.parent, files_needed(path))


def about(source: CorpusSource) -> dict[str, Any]:
    declared = source.declared
    return {key: source.about(key) for key in ("title", "licence", "citation", "note")} | {
        "reading": source.entry.reading(),
        "in_catalogue": declared is not None,
        "mirror": declared.mirror or source.name if declared and not source.entry.path else None,
    }


def splits_in_memory(
    corpus: Corpus, parents: Sequence[Lineage], train_sentences: int | None = None
) -> Lineage:
    name = " + ".join(parent.subject.name for parent in parents) or "data in memory"
    digests = {split: digest_examples(examples) for split, examples in corpus.items()}
    facts = {"splits": counts(corpus), "digests": digests, "train_sentences": train_sentences}
    return Lineage.of(Artifact(kind="corpus", name=name, digest=digest_json(digests), facts=facts), parents)


def cache_tokens(corpus: Lineage, train: Examples) -> None:
    """So that `explain` need not read a large corpus again. A user's own text is never copied."""
    if any(raw.subject.facts["mirror"] for raw in corpus.parents("raw corpus")):
        path = cached_tokens(corpus.subject)
        with suppress(OSError):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # some are licensed
            with FileLock(path.with_suffix(".lock")):
                write_table(train.table.select(["tokens"]), path)


def counts(corpus: Corpus) -> dict[str, Any]:
    return {split: _counts(examples) for split, examples in corpus.items()}


def _counts(examples: Examples) -> dict[str, Any]:
    tokens, made = int(examples.bounds[-1]), int(is_made(examples).sum())
    sizes = {"sentences": len(examples), "tokens": tokens, "entities": examples.span_array.counts()}
    return sizes | {"made": made} if made else sizes


def digest_examples(examples: Examples) -> str:
    """Of all that a tagger learns from."""
    spans, sentences = examples.span_array, pc.binary_join(examples.table["tokens"], "\0").to_pylist()
    numbers = np.concatenate([spans.bounds, spans.starts, spans.ends, spans.codes]).astype("<i8")
    documents = examples.table["doc_id"].to_pylist()
    return digest_json([sentences, documents, spans.labels, hashlib.sha256(numbers.tobytes()).hexdigest()])
