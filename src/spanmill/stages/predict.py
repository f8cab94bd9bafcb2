"""Tags the test split with each seed's model, and saves the predictions in the corpus's own format."""

import pyarrow as pa

from spanmill.files import atomic
from spanmill.model import load, predict
from spanmill.params import Cell
from spanmill.tables import Examples, read_split, write_table
from spanmill.workspace import Workspace


def run(workspace: Workspace, cell: Cell) -> None:
    training, test = workspace.params.training, read_split(workspace.bio(cell.corpus), "test")
    kept = {name: test.table[name] for name in ("doc_id", "text", "offsets", "source", "line")}
    with atomic(workspace.predictions(cell)) as scratch:
        for seed in training.seeds:
            model = load(workspace.seed_folder(workspace.model(cell), seed), threads=training.threads)
            spans = predict(model.tagger, test)
            scores = pa.nulls(len(spans), pa.float32()) if spans.scores is None else pa.array(spans.scores)
            column = pa.ListArray.from_arrays(pa.array(spans.sentence_bounds(), pa.int32()), scores)
            table = Examples.build(test.words(), spans, {}, None, **kept).table.append_column(
                "scores", column
            )
            write_table(table, scratch / f"seed-{seed}" / "test.parquet")
            model.manifest.write(scratch / f"seed-{seed}")
