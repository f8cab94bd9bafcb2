"""Tags the test split with each seed's model, and saves the predictions in the corpus's own format."""

from spanmill.files import atomic
from spanmill.models.model import Model
from spanmill.models.origin import find_model
from spanmill.params import Cell
from spanmill.tables import read_split, write_table
from spanmill.taggers.protocol import predict
from spanmill.workspace import Workspace


def run(workspace: Workspace, cell: Cell) -> None:
    training, test = workspace.params.training, read_split(workspace.bio(cell.corpus), "test")
    with atomic(workspace.predictions(cell)) as scratch:
        for seed in training.seeds:
            model = Model(find_model(workspace.seed_folder(workspace.model(cell), seed)), training.threads)
            table = test.with_predictions(predict(model.tagger, test))
            write_table(table, scratch / f"seed-{seed}" / "test.parquet")
            model.manifest.write(scratch / f"seed-{seed}")
