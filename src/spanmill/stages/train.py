"""Trains one model for each seed. Finished seeds and checkpoints outlive an interruption."""

from dataclasses import replace
from importlib import import_module

from spanmill.catalog import DOCUMENTS
from spanmill.corpora.made import table_beside
from spanmill.files import atomic, copy, read_json, remove
from spanmill.formats.parquet import read_split
from spanmill.models.manifest import read_manifest
from spanmill.params import Cell
from spanmill.runs import Run
from spanmill.tables import SPLITS
from spanmill.training import style_of, train_model
from spanmill.workspace import Workspace


def run(workspace: Workspace, cell: Cell) -> None:
    training, spec = workspace.params.training, workspace.params.tagger(cell.tagger)
    train, validation, test = (read_split(workspace.bio(cell.corpus), split) for split in SPLITS)
    types = read_json(workspace.stamp("taggers", cell.tagger)).get("descriptions", {}).get(cell.corpus, {})
    inputs = workspace.inputs(cell)
    saved = workspace.state / "checkpoints" / cell.corpus / cell.tagger / inputs
    shared = Run(seed=0, threads=training.threads, checkpoints=saved, descriptions=types)
    if spec.unlabelled:
        documents = import_module(DOCUMENTS).read_documents(spec.unlabelled)
        shared = replace(shared, unlabelled=documents.sentences(style_of(train), [validation, test]))
    for seed in training.seeds:
        model, checkpoints = saved / f"model-{seed}", saved / f"seed-{seed}"
        if not model.exists():
            this = replace(shared, seed=seed, checkpoints=checkpoints)
            train_model(
                spec, train, validation, this, inputs, model, test if seed == training.seeds[0] else None
            )
        if spec.grid:  # the first seed chooses for the others
            spec = spec.changed(read_manifest(model).settings)
    with atomic(workspace.model(cell)) as scratch:
        for seed in training.seeds:
            copy(saved / f"model-{seed}", workspace.seed_folder(scratch, seed))
            if spec.recipe:
                with atomic(workspace.made(cell, seed)) as table:
                    copy(table_beside(saved / f"model-{seed}"), table)
    remove(saved.parent)
