"""Trains and scores a tagger at every size and seed of a learning curve. It keeps scores, and no model."""

import logging
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from spanmill.catalog import TaggerSpec
from spanmill.corpora.made import is_made
from spanmill.corpora.unseen import unseen
from spanmill.errors import SpanmillError
from spanmill.files import digest_json, read_json, remove, write_json
from spanmill.formats.parquet import read_split
from spanmill.lowresource.active import choose
from spanmill.lowresource.sampling import k_shot, shuffled
from spanmill.models.manifest import read_manifest
from spanmill.params import Curve, TransferCurve, shots
from spanmill.results import Point
from spanmill.runs import Run
from spanmill.scoring.scores import score_spans
from spanmill.spans import Sentence
from spanmill.tables import SPLITS, Corpus, Examples
from spanmill.taggers.protocol import Tags, predict
from spanmill.training import train_tagger
from spanmill.workspace import Workspace

log = logging.getLogger(__name__)


def run(workspace: Workspace, name: str) -> None:
    curve = workspace.params.all_curves[name]
    corpus = {split: read_split(workspace.bio(curve.corpus), split) for split in SPLITS}
    corpus["train"] = corpus["train"].take(np.flatnonzero(~is_made(corpus["train"])))  # nobody labelled those
    if (most := max(0 if shots(size) else size for size in curve.sizes)) > len(corpus["train"]):
        raise SpanmillError(
            f"{name}: {curve.corpus} has {len(corpus['train']):,} sentences in train, not {most:,}. "
            "List smaller sizes."
        )
    # Points outlive an interruption and the stage itself, so a new size or seed costs only its own.
    saved = workspace.state / "curves" / name / workspace.point_inputs(name)
    for outdated in set(saved.parent.glob("*")) - {saved}:
        remove(outdated)
    types = read_json(workspace.stamp("curves", name))["descriptions"]
    points = [
        point
        for seed in workspace.params.training.seeds
        for point in _Seed(
            workspace, curve, corpus, types, seed, shuffled(len(corpus["train"]), seed)
        ).points(saved)
    ]
    write_json(workspace.curve(name), {"inputs": workspace.curve_inputs(name), "result": points})


@dataclass(frozen=True)
class _Seed:
    workspace: Workspace
    curve: Curve
    corpus: Corpus
    types: dict[str, str]
    seed: int
    order: list[int]  # of the rows of train

    def points(self, saved: Path) -> Iterator[dict[str, Any]]:
        """With `suggest`, each size is a round: its model chooses the rows that the next size adds."""
        curve, rows = self.curve, list[int]()
        goals = curve.sizes[1:] if curve.choice == "suggest" else []
        for size, goal in zip_longest(curve.sizes, goals):
            rows = rows or self._sample(size)
            key = digest_json([self.seed, size, rows, curve.unlabelled, goal and [goal, curve.pool]])
            path = saved / f"{key}.json"
            if not path.exists():
                tagger = self._trained(rows, checkpoints := saved / key)
                following = self._grown(tagger, rows, goal) if goal else []
                write_json(path, {"point": asdict(self._scored(tagger, size, rows)), "next": following})
                remove(checkpoints)
            stored = read_json(path)
            rows = stored["next"]
            yield stored["point"]

    def _sample(self, size: Any) -> list[int]:
        k = shots(size)
        return k_shot(self.corpus["train"].spans(), self.order, k) if k else self.order[:size]

    def _trained(self, rows: list[int], checkpoints: Path) -> Tags:
        spec, train = self._spec(), self.corpus["train"]
        sample = train.take(sorted(rows))
        run = Run(
            seed=self.seed,
            threads=self.workspace.params.training.threads,
            checkpoints=checkpoints,
            descriptions=self.types if rows else dict.fromkeys(train.span_array.counts(), "") | self.types,
            unlabelled=self._unlabelled(sample) if spec.reads_unlabelled() else [],
        )
        return train_tagger(spec, sample, train.take([]), run)

    def _unlabelled(self, sample: Examples) -> list[Sentence]:
        """From the end of the order, so that most sizes get the same."""
        rest = (Sentence(s.tokens) for s in self.corpus["train"].take(self.order[::-1]).sentences())
        return unseen(rest, [sample, self.corpus["validation"], self.corpus["test"]])[: self.curve.unlabelled]

    def _spec(self) -> TaggerSpec:
        workspace, curve = self.workspace, self.curve
        if not isinstance(curve, TransferCurve):
            return workspace.params.tagger(curve.tagger)
        model = workspace.seed_folder(workspace.model(curve.start_from), self.seed)
        if read_manifest(model).inputs != workspace.inputs(curve.start_from):
            raise SpanmillError(f"{model}: this model is out of date. `spanmill run` trains it first.")
        return workspace.params.tagger(curve.tagger, {"start_from": str(model)})

    def _grown(self, tagger: Tags, rows: list[int], goal: int) -> list[int]:
        sentences, taken, count = self.corpus["train"].sentences(), set(rows), goal - len(rows)
        free = [row for row in self.order if row not in taken]
        pool = [sentences[row] for row in free[: max(self.curve.pool, count)]]
        chosen = [free[place] for place in choose(tagger, pool, [sentences[row] for row in rows], count)]
        return list(dict.fromkeys([*rows, *chosen, *free]))[:goal]  # repeats come last, if they must

    def _scored(self, tagger: Tags, size: int | str, rows: list[int]) -> Point:
        split = self.workspace.params.study.curve_split
        gold, sample = self.corpus[split], self.corpus["train"].take(rows)
        scores = score_spans(gold.span_array, predict(tagger, gold))
        log.info("size %s, seed %d: %s F1 %.2f", size, self.seed, split, scores.micro.f1)
        counts = len(sample), int(sample.bounds[-1]), len(sample.span_array)
        rates = scores.micro.precision, scores.micro.recall, scores.micro.f1, scores.macro.f1
        return Point(str(size), self.seed, *counts, *rates)
