"""Tags the test split with each seed's model, and saves the predictions in the corpus's own format."""

from collections.abc import Callable
from dataclasses import replace

from spanmill.errors import SpanmillError
from spanmill.files import atomic, write_json
from spanmill.formats.parquet import read_split, write_table
from spanmill.models.labels import Relabelled
from spanmill.models.model import Model
from spanmill.models.origin import find_model
from spanmill.params import Cell, Ensemble, Transfer
from spanmill.taggers.protocol import Tags, counts_of, predict
from spanmill.workspace import Workspace


def run(workspace: Workspace, cell: Cell, adapt: Callable[[Tags], Tags] = lambda tagger: tagger) -> None:
    training, test = workspace.params.training, read_split(workspace.bio(cell.corpus), "test")
    with atomic(workspace.predictions(cell)) as scratch:
        for seed in training.seeds:
            model = Model(find_model(workspace.seed_folder(workspace.model(cell), seed)), training.threads)
            tagger, folder = adapt(model.tagger), scratch / f"seed-{seed}"
            found = predict(tagger, test)
            if isinstance(tagger, Relabelled) and tagger.dropped and not len(found):
                raise SpanmillError(
                    f"{cell.tagger} finds {', '.join(sorted(tagger.dropped))}, and {cell.corpus} has "
                    f"{', '.join(test.span_array.labels)}. Map the first to the second under `labels`."
                )
            write_table(test.with_predictions(found), folder / "test.parquet")
            write_json(folder / "counts.json", counts_of(tagger))
            # A cell's model says itself what it was trained from, which may no longer be current.
            own = not isinstance(cell, Transfer | Ensemble)
            (model.manifest if own else replace(model.manifest, inputs=workspace.inputs(cell))).write(folder)
