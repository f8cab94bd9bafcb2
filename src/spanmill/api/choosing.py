"""Answers which tagger suits some labelled data and how good it will be, and trains that one."""

import logging
import time
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from spanmill.api.folders import checkpoints, refuse_to_overwrite
from spanmill.api.labelled import Data, name_of, read_traced
from spanmill.api.tagging import estimate
from spanmill.api.training import record_model
from spanmill.catalog import TaggerSpec
from spanmill.corpora.folds import Folds
from spanmill.corpora.made import is_made
from spanmill.corpora.splitting import labelled_pool
from spanmill.errors import SpanmillError
from spanmill.files import digest_json
from spanmill.lineage.corpora import splits_in_memory
from spanmill.lineage.recording import begin
from spanmill.machine import usable_cores
from spanmill.models.manifest import CROSS_VALIDATION, read_manifest
from spanmill.runs import Run
from spanmill.scaffold import current_workspace
from spanmill.scoring.depths import depths
from spanmill.selection.advice import advice, candidates_of, curves_of, forecast, recommended
from spanmill.selection.bench import FoldBench
from spanmill.selection.race import Race
from spanmill.selection.records import Candidate, Choice
from spanmill.spans import SpanArray
from spanmill.tables import Examples
from spanmill.training import train_model

log = logging.getLogger(__name__)

TAGGERS = ("crf", "minilm", "bert-cased", "roberta")  # the cheapest first
_FEWEST_GROUPS = 10
_WORDS_PER_DOCUMENT, _SHORTEST_DOCUMENT = 500, 100  # shorter records are taken for sentences


def choose(
    data: Data,
    out: str | Path | None = None,
    *,
    budget: float = 900,
    documents: int = 1_000_000,
    words_per_document: int | None = None,
    taggers: Sequence[str] = (),
    seed: int = 1,
    **reading: Any,
) -> Choice:
    """Cross-validate the taggers that fit into `budget` seconds, and save the recommended one in `out`.

    A test split is left alone. The same call after an interruption resumes.
    """
    if documents < 1:
        raise SpanmillError(f"documents must be at least 1, not {documents}.")
    taggers = [taggers] if isinstance(taggers, str) else taggers
    started, record, specs = time.monotonic(), begin("choose"), _specs(taggers)
    out = Path(out) if out else _free_folder()
    folder, threads = out.resolve(), usable_cores()
    refuse_to_overwrite(folder, data, [spec.local_inputs() for spec in specs.values()])

    traced = read_traced(data, **reading)
    traced.require_valid(data)
    folds = _folds(labelled_pool(traced.corpus), name_of(data))
    learnt, types = splits_in_memory({"train": folds.examples}, traced.raw), traced.descriptions()
    words_each = words_per_document or _document_length(folds.examples)
    with checkpoints(folder) as work:
        inputs = digest_json([learnt.subject.digest, seed, threads, types])
        run = Run(seed=seed, threads=threads, checkpoints=work / inputs, descriptions=types)
        run.checkpoints.mkdir(exist_ok=True)
        race = Race(FoldBench(folds, specs, run, _words_per_second), started, budget)
        race.run(list(specs), cheapest_first=not taggers)
        candidates, curves = candidates_of(race, documents * words_each), curves_of(race)
        winner = recommended(candidates)
        _train(specs[winner.tagger], winner, folds.examples, run, folder)
        record_model(
            record, specs[winner.tagger], folder, [learnt], {"budget": budget, "taggers": list(specs)}
        )
    return Choice(
        tagger=winner.tagger,
        model=str(out),
        expected_f1=forecast(winner.f1, curves[winner.tagger]),
        advice=advice(candidates, curves) + ([] if taggers else _on_nesting(folds.examples.span_array)),
        candidates=candidates,
        curves=curves,
        not_compared=race.left_out,
        sentences=len(folds.examples),
        split_by="document or record" if folds.by_document else "sentence",
        documents=documents,
        words_per_document=words_each,
        seconds=time.monotonic() - started,
    )


def _specs(taggers: Sequence[str]) -> dict[str, TaggerSpec]:
    """Without their grids, which would need validation data of their own."""
    params = current_workspace().params
    names = taggers or [name for name in TAGGERS if name in params.taggers] or list(params.taggers)
    specs = {name: params.tagger(name).changed({}) for name in names}
    for name, spec in specs.items():
        if not spec.settings.is_timed():
            raise SpanmillError(f"{name} does not run here, so it cannot be timed. Use `spanmill evaluate`.")
        if spec.unlabelled or (spec.recipe and spec.recipe.teaching):
            raise SpanmillError(
                f"{name} learns from documents, which are not read here. Use `spanmill train`."
            )
    return specs


def _on_nesting(spans: SpanArray) -> list[str]:
    if not (inner := int((depths(spans) > 0).sum())):
        return []
    return [
        f"{inner:,} of the {len(spans):,} mentions lie inside others, which flat taggers do not learn. "
        "Compare one that does with --tagger minilm-biaffine."
    ]


def _free_folder() -> Path:
    names = chain(["chosen"], (f"chosen-{number}" for number in count(2)))
    return next(Path("models", name) for name in names if not Path("models", name).exists())


def _folds(examples: Examples, name: str) -> Folds:
    folds = Folds.of(examples)
    rows = examples.span_array.sentences
    with_mentions = folds.groups[rows[~is_made(examples)[rows]]]
    if len(set(with_mentions)) < _FEWEST_GROUPS or len(folds.numbers()) < 2:
        raise SpanmillError(
            f"{name}: too few different texts have an entity. Label {_FEWEST_GROUPS} at the very least."
        )
    return folds


def _document_length(examples: Examples) -> int:
    copies = examples.table.select(["doc_id", "annotator"]).group_by(["doc_id", "annotator"]).aggregate([])
    mean = round(examples.bounds[-1] / len(copies))
    return _WORDS_PER_DOCUMENT if copies["doc_id"].null_count or mean < _SHORTEST_DOCUMENT else mean


def _words_per_second(model: Path, texts: list[str]) -> float:
    with TemporaryDirectory() as scratch:
        for number, text in enumerate(texts):
            Path(scratch, f"{number}.txt").write_text(text, encoding="utf-8")
        projected = estimate(scratch, model)
    return projected.words / projected.hours / 3600


def _train(spec: TaggerSpec, winner: Candidate, examples: Examples, run: Run, out: Path) -> None:
    log.info("training %s on all %s sentences", spec.name, f"{len(examples):,}")
    inputs = digest_json([run.checkpoints.name, asdict(spec), spec.stamp()])
    train_model(
        spec, examples, Examples.of(), replace(run, checkpoints=run.checkpoints / inputs), inputs, out
    )
    replace(read_manifest(out), measured={CROSS_VALIDATION: winner.types}).write(out)
