"""Times tagging. `spanmill run` starts this stage only when no other is running."""

import time
from dataclasses import asdict
from statistics import median

from spanmill.files import write_json
from spanmill.formats.parquet import read_split
from spanmill.machine import device
from spanmill.models.model import Model
from spanmill.models.origin import find_model, model_files
from spanmill.params import Cell
from spanmill.results import Speed
from spanmill.spans import Sentence
from spanmill.workspace import Workspace

_MAX_SENTENCES, _WARM_UP_SENTENCES = 5000, 20
_MIN_SECONDS = 0.5
_MAX_SECONDS = 10  # the other cores are idle meanwhile, so a slow tagger gets fewer sentences


def run(workspace: Workspace, cell: Cell) -> None:
    model = Model(find_model(workspace.model(cell)), workspace.params.training.threads)
    timed = model.origin.spec().settings.is_timed()
    result = asdict(_measure(workspace, cell, model)) if timed else None
    write_json(workspace.speed(cell), {"inputs": model.manifest.inputs, "result": result})


def _measure(workspace: Workspace, cell: Cell, model: Model) -> Speed:
    folder = workspace.model(cell)
    sentences = read_split(workspace.bio(cell.corpus), "test").sentences()[:_MAX_SENTENCES]
    model.tagger.tag(first := sentences[:_WARM_UP_SENTENCES])
    affordable = len(first) * _MAX_SECONDS / _seconds(model, first)
    sentences = sentences[: max(len(first), int(affordable))]
    seconds: list[float] = []
    while sum(seconds) < _MIN_SECONDS:
        seconds.append(_seconds(model, sentences))
    return Speed(
        words_per_second=sum(len(sentence.tokens) for sentence in sentences) / median(seconds),
        threads=model.threads,
        hardware=device(),
        model_bytes=sum((folder / name).stat().st_size for name in model_files(folder)),
    )


def _seconds(model: Model, sentences: list[Sentence]) -> float:
    started = time.perf_counter()
    model.tagger.tag(sentences)
    return time.perf_counter() - started
