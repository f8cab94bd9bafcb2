"""Trains one model for each seed. Finished seeds and checkpoints outlive an interruption."""

from spanmill.files import atomic, copy, read_json, remove
from spanmill.params import Cell
from spanmill.runs import Run
from spanmill.tables import read_split
from spanmill.training import train_model
from spanmill.workspace import Workspace


def run(workspace: Workspace, cell: Cell) -> None:
    training, spec = workspace.params.training, workspace.params.tagger(cell.tagger)
    train, validation = (read_split(workspace.bio(cell.corpus), split) for split in ("train", "validation"))
    inputs = workspace.inputs(cell)
    saved = workspace.state / "checkpoints" / cell.corpus / cell.tagger / inputs
    types = read_json(workspace.stamp("taggers", cell.tagger)).get("descriptions", {}).get(cell.corpus, {})
    for seed in training.seeds:
        if not (saved / f"model-{seed}").exists():
            this = Run(
                seed=seed, threads=training.threads, checkpoints=saved / f"seed-{seed}", descriptions=types
            )
            train_model(spec, train, validation, this, inputs, saved / f"model-{seed}")
    with atomic(workspace.model(cell)) as scratch:
        for seed in training.seeds:
            copy(saved / f"model-{seed}", workspace.seed_folder(scratch, seed))
    remove(saved.parent)
