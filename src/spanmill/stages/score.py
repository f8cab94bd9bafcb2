"""Scores saved predictions. No model is loaded."""

from dataclasses import asdict

import numpy as np

from spanmill.files import read_json, write_json
from spanmill.formats.parquet import read_split
from spanmill.params import Cell
from spanmill.results import SeedResult, Units
from spanmill.scoring.matching import Matching
from spanmill.scoring.scores import score_examples
from spanmill.spans import Ints, SpanArray
from spanmill.tables import Examples
from spanmill.workspace import Workspace

MIN_DOCUMENTS = 30  # with fewer, resampling documents says too little


def run(workspace: Workspace, cell: Cell) -> None:
    train = read_split(workspace.bio(cell.training_corpus), "train")
    test = read_split(workspace.bio(cell.corpus), "test")
    seeds = []
    for seed in workspace.params.training.seeds:
        folder = workspace.predictions(cell) / f"seed-{seed}"
        predicted, manifest = read_split(folder, "test").span_array, read_json(folder / "manifest.json")
        scores = score_examples(test, predicted, train=train)
        result = SeedResult(seed, scores, manifest["validation_f1"], _units(test, predicted))
        seeds.append(
            asdict(result) | {"search": manifest["search"], "counts": read_json(folder / "counts.json")}
        )
    write_json(workspace.scores(cell), {"inputs": manifest["inputs"], "result": seeds})


def _units(test: Examples, predicted: SpanArray) -> Units:
    unit, matching = _unit_of_sentence(test), Matching(test.span_array, predicted)
    return Units(*matching.count_by_unit(unit))


def _unit_of_sentence(test: Examples) -> Ints:
    """Errors cluster in documents, so those are resampled where there are enough."""
    documents = test.table["doc_id"].combine_chunks().dictionary_encode()
    if documents.null_count or len(documents.dictionary) < MIN_DOCUMENTS:
        return np.arange(len(test))
    return documents.indices.to_numpy()
