"""Tags the test split with each seed's model, and saves the predictions in the corpus's own format."""

from spanmill.files import atomic
from spanmill.model import load, predict
from spanmill.params import Cell
from spanmill.tables import read_split, write_table
from spanmill.workspace import Workspace


def run(workspace: Workspace, cell: Cell) -> None:
    training, test = workspace.params.training, read_split(workspace.bio(cell.corpus), "test")
    with atomic(workspace.predictions(cell)) as scratch:
        for seed in training.seeds:
            model = load(workspace.seed_folder(workspace.model(cell), seed), threads=training.threads)
            table = test.with_predictions(predict(model.tagger, test))
            write_table(table, scratch / f"seed-{seed}" / "test.parquet")
            model.manifest.write(scratch / f"seed-{seed}")
