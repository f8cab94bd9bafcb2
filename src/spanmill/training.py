"""Trains one model and writes its folder, and chooses among a grid of settings on validation data."""

import logging
from dataclasses import asdict, replace
from pathlib import Path

from spanmill.catalog import TaggerSpec
from spanmill.files import atomic, copy, remove
from spanmill.models.labels import Relabelled
from spanmill.models.manifest import MANIFEST, Manifest, Mentions, read_manifest
from spanmill.runs import Run, Trial, best_trial
from spanmill.schemes import OUTSIDE
from spanmill.scoring.matching import Matching, micro_f1
from spanmill.spans import NO_TYPES, SpanArray
from spanmill.tables import Examples
from spanmill.taggers.protocol import Tags, predict
from spanmill.words import Style

log = logging.getLogger(__name__)

_STYLE_SENTENCES = 20_000


def train_model(
    spec: TaggerSpec,
    train: Examples,
    validation: Examples,
    run: Run,
    inputs: str,
    out: Path,
    test: Examples | None = None,
) -> Tags | None:
    """`out` appears only once the model is whole. `inputs` goes into its manifest.

    `test` is scored last, for the record, and decides nothing. Returns the model if it is still in memory.
    """
    if spec.grid:
        _search(spec, train, validation, run, inputs, out, test)
        return None
    # A ready-made model has nothing to select, and may take minutes to score.
    scored = not spec.settings.is_ready_made()
    return _train(spec, train, validation, run, inputs, out, scored=scored, test=test)


def mentions_by_type(matching: Matching) -> dict[str, Mentions]:
    counts = zip(*matching.count(matching.gold.codes, matching.predicted.codes, len(matching.labels)))
    return {label: Mentions(*n) for label, n in zip(matching.labels, counts) if label not in NO_TYPES}


def with_measures(manifest: Manifest, split: str, gold: Examples, found: SpanArray) -> Manifest:
    by_type = mentions_by_type(Matching(gold.span_array, found))
    f1 = micro_f1(gold.span_array, found) if split == "validation" else manifest.validation_f1
    return replace(manifest, validation_f1=f1, measured=manifest.measured | {split: by_type})


def _search(
    spec: TaggerSpec,
    train: Examples,
    validation: Examples,
    run: Run,
    inputs: str,
    out: Path,
    test: Examples | None,
) -> None:
    """Finished points outlive an interruption. Only the best so far keeps its weights."""
    trials: list[Trial] = []
    for number, (changes, point) in enumerate(spec.points):
        folder = run.checkpoints / f"model-{number}"
        if not folder.exists():
            this = replace(run, checkpoints=run.checkpoints / f"point-{number}")
            _train(point, train, validation, this, inputs, folder, scored=True)
            remove(this.checkpoints)
        trials.append(Trial(changes, read_manifest(folder).validation_f1 or 0.0))
        log.info("%s: validation F1 %.2f", trials[-1], trials[-1].validation_f1)
        best = run.checkpoints / f"model-{trials.index(best_trial(trials))}"
        for beaten in (run.checkpoints / f"model-{n}" for n in range(len(trials))):
            for part in [] if beaten == best else set(beaten.iterdir()) - {beaten / MANIFEST}:
                remove(part)
    manifest = replace(read_manifest(best), search=trials)
    if test:
        chosen = spec.changed(manifest.settings)
        tagger = _relabelled(chosen.tagger_class().load(chosen.settings, best, run.threads), manifest)
        manifest = with_measures(manifest, "test", test, predict(tagger, test))
    with atomic(out) as scratch:
        copy(best, scratch)
        manifest.write(scratch)


def _train(
    spec: TaggerSpec,
    train: Examples,
    validation: Examples,
    run: Run,
    inputs: str,
    out: Path,
    *,
    scored: bool,
    test: Examples | None = None,
) -> Tags:
    log.info("training %s on %s sentences with seed %d", spec.name, f"{len(train):,}", run.seed)
    trained = spec.tagger_class().train(spec.settings, train, validation, run)
    labels, ready_made = list(train.span_array.counts()), spec.settings.is_ready_made()
    if absent := sorted(set(spec.label_map.values()) - {*labels, OUTSIDE}):
        log.warning(
            "what `labels` maps to %s is dropped: the types are %s", ", ".join(absent), ", ".join(labels)
        )
    manifest = Manifest(
        tagger=spec.name,
        family=spec.family,
        settings=asdict(spec.settings),
        labels=labels,
        label_map=spec.label_map if ready_made else None,
        style=Style() if ready_made else Style.of(train.table["tokens"][:_STYLE_SENTENCES].to_pylist()),
        seed=run.seed,
        threads=run.threads,
        inputs=inputs,
    )
    tagger = _relabelled(trained, manifest)
    for split, gold in (("validation", validation if scored else None), ("test", test)):
        manifest = with_measures(manifest, split, gold, predict(tagger, gold)) if gold else manifest
    with atomic(out) as scratch:
        scratch.mkdir()
        trained.save(scratch)
        manifest.write(scratch)
    return tagger


def _relabelled(tagger: Tags, manifest: Manifest) -> Tags:
    return tagger if manifest.label_map is None else Relabelled(tagger, manifest.label_map, manifest.labels)
