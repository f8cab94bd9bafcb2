"""Follows a row's recipe as far as the rows that its last training gets besides the labelled ones."""

import logging
from dataclasses import replace
from math import ceil
from random import Random
from typing import cast

from spanmill.catalog import TaggerSpec
from spanmill.corpora.unseen import unseen
from spanmill.errors import SpanmillError
from spanmill.files import remove
from spanmill.formats.parquet import read_table, write_table
from spanmill.lowresource.augmenting import augmented
from spanmill.lowresource.settings import LLM, PARTNER, Recipe, SelfTraining
from spanmill.lowresource.teaching import surest
from spanmill.runs import Run
from spanmill.spans import Sentence
from spanmill.tables import Examples
from spanmill.taggers.protocol import Student

log = logging.getLogger(__name__)


def made_rows(spec: TaggerSpec, train: Examples, validation: Examples, run: Run) -> Examples:
    recipe: Recipe = spec.recipe
    partner, llm = spec.helpers.get(PARTNER), spec.helpers.get(LLM)
    taggers = [spec, partner] if partner else [spec]
    pool = _pool(taggers, train, validation, run) if recipe.teaching else []
    made = [augmented(train, recipe.augment, llm, run)] if recipe.augment else []
    if recipe.teaching:
        known = Examples.concatenate([train, *made])
        made.append(_taught(taggers, known, validation, pool, recipe.teaching, run))
    return Examples.concatenate(made)


def _pool(taggers: list[TaggerSpec], train: Examples, validation: Examples, run: Run) -> list[Sentence]:
    """The unlabelled sentences in a seeded order, once it is clear that these taggers can teach."""
    if unsure := [spec.name for spec in taggers if not hasattr(spec.tagger_class(), "weigh")]:
        raise SpanmillError(
            f"{unsure[0]} cannot say how sure it is, which self-training and co-training need. "
            "Choose a tagger such as crf or minilm."
        )
    if not (pool := [Sentence(s.tokens) for s in unseen(run.unlabelled, [train, validation]) if s.tokens]):
        raise SpanmillError(
            f"{taggers[0].name}: self-training and co-training need sentences besides the labelled ones. "
            "Name documents with --unlabelled, or under `unlabelled` in its row."
        )
    return Random(run.seed).sample(pool, len(pool))


def _taught(
    taggers: list[TaggerSpec],
    known: Examples,
    validation: Examples,
    pool: list[Sentence],
    settings: SelfTraining,
    run: Run,
) -> Examples:
    """The taggers take turns. Each learns `known` and the rows of the turn before, and labels more anew.

    The last turn is not that of the first tagger, unless it is alone. Finished turns outlive an interruption.
    """
    method = "co-training" if taggers[1:] else "self-training"
    turns, taught = settings.rounds * len(taggers), Examples.of()
    for turn in range(turns):
        spec, share = taggers[turn % len(taggers)], (turn // len(taggers) + 1) / settings.rounds
        if not (saved := run.checkpoints / f"turn-{turn}.parquet").exists():
            this = replace(run, checkpoints=saved.with_suffix(""))
            lesson = Examples.concatenate([known, taught])
            teacher = cast(Student, spec.tagger_class().train(spec.settings, lesson, validation, this))
            tagged = pool[: ceil(share * settings.sentences / settings.share)]
            write_table(surest(teacher, tagged, settings.share, method).table, saved)
            remove(this.checkpoints)
        taught = Examples(read_table(saved))
        log.info(
            "%s, turn %d of %d: %s labelled %d sentences", method, turn + 1, turns, spec.name, len(taught)
        )
    return taught
