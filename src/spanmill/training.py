"""Trains one model and writes its folder."""

import logging
from dataclasses import asdict
from pathlib import Path

from spanmill.catalog import TaggerSpec
from spanmill.files import atomic
from spanmill.models.manifest import Manifest
from spanmill.runs import Run
from spanmill.scoring.matching import micro_f1
from spanmill.tables import Examples
from spanmill.taggers.protocol import Tagger, predict
from spanmill.words import Style

log = logging.getLogger(__name__)

_STYLE_SENTENCES = 20_000


def train_model(
    spec: TaggerSpec, train: Examples, validation: Examples, run: Run, inputs: str, out: Path
) -> Tagger:
    """`out` appears only once the model is whole. `inputs` goes into its manifest."""
    log.info("training %s on %s sentences with seed %d", spec.name, f"{len(train):,}", run.seed)
    tagger = spec.tagger_class().train(spec.settings, train, validation, run)
    manifest = Manifest(
        tagger=spec.name,
        family=spec.family,
        settings=asdict(spec.settings),
        labels=list(train.span_array.counts()),
        style=Style.of(train.table["tokens"][:_STYLE_SENTENCES].to_pylist()),
        seed=run.seed,
        threads=run.threads,
        validation_f1=micro_f1(validation.span_array, predict(tagger, validation)),
        inputs=inputs,
    )
    with atomic(out) as scratch:
        scratch.mkdir()
        tagger.save(scratch)
        manifest.write(scratch)
    return tagger
