"""Tests a cell's models on another corpus, through a label map."""

from spanmill.errors import SpanmillError, unknown_name
from spanmill.files import read_json
from spanmill.models.labels import Relabelled
from spanmill.schemes import OUTSIDE
from spanmill.stages import predict, score
from spanmill.workspace import Workspace


def run(workspace: Workspace, name: str) -> None:
    transfer = workspace.params.transfers[name]
    own, types = (_types(workspace, corpus) for corpus in (transfer.trained_on, transfer.corpus))
    for old, new in transfer.labels.items():
        for label, corpus, known in (
            (old, transfer.trained_on, own),
            (new, transfer.corpus, {*types, OUTSIDE}),
        ):
            if label not in known:
                raise SpanmillError(
                    f"transfers.{name}.labels: {unknown_name(f'type of {corpus}', label, known)}"
                )
    predict.run(workspace, transfer, lambda tagger: Relabelled(tagger, transfer.labels, types))
    score.run(workspace, transfer)


def _types(workspace: Workspace, corpus: str) -> set[str]:
    return {
        label for split in read_json(workspace.validation(corpus)).values() for label in split["entities"]
    }
