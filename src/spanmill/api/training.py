"""Trains a model outside the pipeline."""

import logging
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from spanmill.api.documents import WORDS, read_documents
from spanmill.api.folders import checkpoints, refuse_to_overwrite
from spanmill.api.labelled import Data, Traced, name_of, read_traced
from spanmill.archive.listing import Input
from spanmill.catalog import NO_USE_FOR_TEXT, TaggerSpec
from spanmill.corpora.made import is_made, table_beside
from spanmill.corpora.splitting import training_splits
from spanmill.errors import SpanmillError
from spanmill.files import digest_json, remove
from spanmill.lineage.corpora import cache_tokens, digest_examples, splits_in_memory
from spanmill.lineage.documents import made_rows
from spanmill.lineage.graph import Lineage
from spanmill.lineage.models import bases, made_model
from spanmill.lineage.recording import begin, record_command, with_tagger
from spanmill.lineage.records import RunRecord
from spanmill.machine import usable_cores
from spanmill.models.manifest import MANIFEST, read_manifest
from spanmill.models.model import Model
from spanmill.models.origin import Origin, find_model
from spanmill.runs import Run
from spanmill.scaffold import current_workspace
from spanmill.tables import SPLITS, Corpus, Examples
from spanmill.training import style_of, train_model

log = logging.getLogger(__name__)


def train(
    data: Data | None,
    tagger: str,
    out: str | Path,
    *,
    settings: dict[str, Any] | None = None,
    unlabelled: Input | None = None,
    words: int = WORDS,
    text_column: str | None = None,
    validation: bool = True,
    seed: int = 1,
    threads: int | None = None,
    made_from: Sequence[Lineage] = (),
    **reading: Any,
) -> Model:
    """Validate `data`, train the named tagger with changed `settings`, and save the model in `out`.

    Without a validation split, a tenth is held out. With `validation` off, that is trained on too.
    `unlabelled` names documents as `tag` takes them, of which about so many `words` are read.
    For a tagger that needs no labels, `data` may be None. The same call after an interruption resumes.
    `made_from` is the lineage of data in memory, as `read_traced` gives it. `reading` is as for `read`.
    """
    spec, out = current_workspace().params.tagger(tagger, settings), Path(out).resolve()
    spec.require_framework()
    refuse_to_overwrite(out, data, unlabelled, spec.local_inputs())
    if unlabelled and not spec.reads_unlabelled():
        raise SpanmillError(f"{tagger}: {NO_USE_FOR_TEXT}")
    record, threads, unlabelled = begin("train"), threads or usable_cores(), unlabelled or spec.unlabelled

    traced = _labelled(data, spec, reading)
    documents = read_documents(unlabelled, words, {"text_column": text_column}) if unlabelled else None
    splits, parents = _splits(data, traced, made_from, validation=validation)
    learnt, held_out, test = (splits.get(split, Examples.of()) for split in SPLITS)
    text = documents.sentences(style_of(learnt), [held_out, test]) if documents else []
    parents += documents.sources if documents else []

    types = traced.descriptions() if spec.settings.reads_descriptions() else {}
    digests = list(map(digest_examples, (learnt, held_out, Examples.of(text))))
    inputs = digest_json([digests, asdict(spec), seed, threads, spec.stamp(), types])
    # Nobody has asked for a score that may take minutes or cost money.
    scored = test if spec.settings.is_timed() and not spec.settings.is_ready_made() else None
    outdated = _has_recipe(out) and not spec.recipe and not is_made(learnt).any()
    with checkpoints(out) as work:
        run = Run(seed=seed, threads=threads, checkpoints=work / inputs, descriptions=types, unlabelled=text)
        trained = train_model(spec, learnt, held_out, run, inputs, out, scored)
        if outdated:  # the rows that were made for the model that this one replaces
            remove(table_beside(out))
        origin = record_model(record, spec, out, parents, {"threads": threads, "grid": spec.grid})
    if origin.manifest.validation_f1 == 0:
        _warn_of_zero(out, held_out)
    return Model(origin, threads, native=trained)


def record_model(
    record: RunRecord, spec: TaggerSpec, out: Path, parents: list[Lineage], choices: dict[str, Any]
) -> Origin:
    """Write the lineage of the model in `out`. The first of `parents` is what it was measured on."""
    origin = find_model(out)
    sources = [*parents, *made_rows(origin, table_beside(out), parents), *bases(origin)]
    made = made_model(origin, sources, measured_on=parents[0].subject.name if parents else None)
    settings = {"seeds": [origin.manifest.seed], **choices, **origin.manifest.settings}
    record_command(with_tagger(record, spec), made, out, settings)
    return origin


def _labelled(data: Data | None, spec: TaggerSpec, reading: dict[str, Any]) -> Traced:
    """Never taken for documents, since a broken file of labels would pass for one."""
    if data is None and spec.settings.needs_labels():
        raise SpanmillError(f"{spec.name} learns from labelled sentences. Name a corpus, a file or a folder.")
    if data is None or spec.settings.needs_labels():
        return read_traced(data, **reading)
    try:
        traced = read_traced(data, **reading)
        if not any(len(examples.span_array) for examples in traced.corpus.values()):
            raise SpanmillError(f"{name_of(data)}: no entity is labelled here.")
    except SpanmillError as error:
        flag = " and pass them with --unlabelled" if spec.reads_unlabelled() else ""
        raise SpanmillError(
            f"{error}\nIf these are documents without labels, leave DATA out{flag}."
        ) from None
    return traced


def _splits(
    data: Data | None, traced: Traced, made_from: Sequence[Lineage], *, validation: bool
) -> tuple[Corpus, list[Lineage]]:
    """As training uses them, and their lineage."""
    if data is None:
        return {}, []
    traced.require_valid(data)
    size = traced.source.entry.train_sentences if traced.source else None
    splits = training_splits(traced.corpus, size, validation=validation)
    lineage = splits_in_memory(splits, traced.raw or made_from, size)
    cache_tokens(lineage, splits["train"])
    return splits, [lineage]


def _has_recipe(model: Path) -> bool:
    return (model / MANIFEST).exists() and bool(read_manifest(model).recipe)


def _warn_of_zero(out: Path, validation: Examples) -> None:
    if mentions := len(validation.span_array):
        cause = f"found none of the {mentions:,} validation mentions. Label more, or change its settings"
    else:
        cause = "could not be measured, since the validation sentences have no mention. Label more"
    log.warning("%s: F1 is 0. This model %s.", out, cause)
