"""Trains one model and writes its folder, and chooses among a grid of settings on validation data."""

import logging
from dataclasses import asdict, dataclass, replace
from importlib import import_module
from pathlib import Path

from spanmill.catalog import RECIPES, TaggerSpec
from spanmill.corpora.made import table_beside
from spanmill.errors import SpanmillError
from spanmill.files import atomic, copy, remove
from spanmill.formats.parquet import write_table
from spanmill.models.labels import Relabelled
from spanmill.models.manifest import MANIFEST, Manifest, Mentions, read_manifest
from spanmill.runs import Run, Trial, best_trial
from spanmill.schemes import OUTSIDE
from spanmill.scoring.matching import Matching
from spanmill.spans import NO_TYPES, SpanArray
from spanmill.tables import Examples
from spanmill.taggers.protocol import Tagger, Tags, predict
from spanmill.words import Style

log = logging.getLogger(__name__)

_STYLE_SENTENCES = 20_000


def train_tagger(spec: TaggerSpec, train: Examples, validation: Examples, run: Run) -> Tags:
    """The tagger that `train_model` would save, in memory alone. `spec` has no grid."""
    if spec.grid:
        raise SpanmillError(f"{spec.name}: a grid is not searched here. Give each setting one value.")
    trained, manifest, _ = _Job(spec, train, validation, run).learn()
    return _relabelled(trained, manifest)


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

    With an empty `validation`, a family trains its whole schedule. Some take an empty `train` too.
    The rows that a recipe makes are stored beside `out`.
    `test` is scored last, for the record, and decides nothing. Returns the model if it is still in memory.
    """
    job = _Job(spec, train, validation, run, inputs)
    if spec.grid:
        job.search(out, test)
        return None
    # A ready-made model has nothing to select, and may take minutes to score.
    return job.write(out, validation=None if spec.settings.is_ready_made() else validation, test=test)


def style_of(examples: Examples) -> Style:
    return Style.of(examples.table["tokens"][:_STYLE_SENTENCES].to_pylist())


def mentions_by_type(matching: Matching) -> dict[str, Mentions]:
    counts = zip(*matching.count(matching.gold.codes, matching.predicted.codes, len(matching.labels)))
    return {label: Mentions(*n) for label, n in zip(matching.labels, counts) if label not in NO_TYPES}


def with_measures(manifest: Manifest, split: str, gold: Examples, found: SpanArray) -> Manifest:
    matching = Matching(gold.span_array, found)
    f1 = matching.micro_f1() if split == "validation" else manifest.validation_f1
    measured = manifest.measured | {split: mentions_by_type(matching)}
    return replace(manifest, validation_f1=f1, measured=measured)


@dataclass(frozen=True)
class _Job:
    spec: TaggerSpec
    train: Examples
    validation: Examples
    run: Run
    inputs: str | None = None

    def learn(self) -> tuple[Tagger, Manifest, Examples | None]:
        """Also gives the rows that its recipe made, if it has one."""
        spec, train, run = self.spec, self.train, self.run
        if not train and spec.settings.needs_labels():
            raise SpanmillError(f"{spec.name} learns from labelled sentences, and there are none. Give some.")
        made = import_module(RECIPES).made_rows(spec, train, self.validation, run) if spec.recipe else None
        data = f"on {len(train):,} sentences" if train else "without labels"
        more = "" if made is None else f" and {len(made):,} made ones"
        log.info("training %s %s%s with seed %d", spec.name, data, more, run.seed)
        train = Examples.concatenate([train, made]) if made else train
        trained = spec.tagger_class().train(spec.settings, train, self.validation, run)
        return trained, self._manifest(self._types(trained)), made

    def write(self, out: Path, **scored: Examples | None) -> Tags:
        trained, manifest, made = self.learn()
        tagger = _relabelled(trained, manifest)
        for split, gold in scored.items():
            if gold:
                manifest = with_measures(manifest, split, gold, predict(tagger, gold))
        with atomic(out) as scratch:
            scratch.mkdir()
            trained.save(scratch)
            manifest.write(scratch)
            if made is not None:
                write_table(made.table, table_beside(out))
        return tagger

    def search(self, out: Path, test: Examples | None) -> None:
        if not self.validation:
            raise SpanmillError(
                f"{self.spec.name}: a grid needs validation data to choose by, and there is none. "
                f"Give one value for each of {', '.join(self.spec.grid)}."
            )
        trials, best = self._try_points()
        manifest = replace(read_manifest(best), search=trials)
        if test:
            chosen = self.spec.changed(manifest.settings)
            tagger = chosen.tagger_class().load(chosen.settings, best, self.run.threads)
            manifest = with_measures(manifest, "test", test, predict(_relabelled(tagger, manifest), test))
        with atomic(out) as scratch:
            copy(best, scratch)
            if self.spec.recipe:
                copy(table_beside(best), table_beside(out))
            manifest.write(scratch)

    def _try_points(self) -> tuple[list[Trial], Path]:
        """Finished points outlive an interruption. Only the best so far keeps its weights."""
        trials: list[Trial] = []
        folders: list[Path] = []
        for number, (changes, point) in enumerate(self.spec.points):
            folder = self.run.checkpoints / f"model-{number}"
            if not folder.exists():
                run = replace(self.run, checkpoints=self.run.checkpoints / f"point-{number}")
                replace(self, spec=point, run=run).write(folder, validation=self.validation)
                remove(run.checkpoints)
            folders.append(folder)
            trials.append(Trial(changes, read_manifest(folder).validation_f1 or 0.0))
            log.info("%s: validation F1 %.2f", trials[-1], trials[-1].validation_f1)
            best = folders[trials.index(best_trial(trials))]
            for beaten in set(folders) - {best}:
                for part in set(beaten.iterdir()) - {beaten / MANIFEST}:
                    remove(part)
        return trials, best

    def _types(self, trained: Tagger) -> list[str]:
        """A tagger that needs no labels may name its types itself, as `labels`."""
        own = () if self.spec.settings.needs_labels() else getattr(trained, "labels", ())
        return sorted(own or self.train.span_array.counts() or self.run.descriptions)

    def _manifest(self, labels: list[str]) -> Manifest:
        spec, run, ready_made = self.spec, self.run, self.spec.settings.is_ready_made()
        if absent := sorted(set(spec.label_map.values()) - {*labels, OUTSIDE}):
            log.warning(
                "what `labels` maps to %s is dropped: the types are %s", ", ".join(absent), ", ".join(labels)
            )
        seen = self.train or Examples.of(run.unlabelled[:_STYLE_SENTENCES])
        return Manifest(
            tagger=spec.name,
            family=spec.family,
            settings=asdict(spec.settings),
            labels=labels,
            label_map=spec.label_map if ready_made else None,
            style=Style() if ready_made else style_of(seen),
            seed=run.seed,
            threads=run.threads,
            recipe=spec.recipe.as_row() if spec.recipe else {},
            inputs=self.inputs,
        )


def _relabelled(tagger: Tags, manifest: Manifest) -> Tags:
    return tagger if manifest.label_map is None else Relabelled(tagger, manifest.label_map, manifest.labels)
