"""Tests a cell's models on another corpus, through a label map."""

from spanmill.files import read_json
from spanmill.models.labels import Relabelled, check_label_map
from spanmill.stages import predict, score
from spanmill.workspace import Workspace


def run(workspace: Workspace, name: str) -> None:
    transfer = workspace.params.transfers[name]
    own, types = (_types(workspace, corpus) for corpus in (transfer.trained_on, transfer.corpus))
    check_label_map(transfer.labels, own, types, f"transfers.{name}.labels")
    predict.run(workspace, transfer, lambda tagger: Relabelled(tagger, transfer.labels, types))
    score.run(workspace, transfer)


def _types(workspace: Workspace, corpus: str) -> set[str]:
    return {
        label for split in read_json(workspace.validation(corpus)).values() for label in split["entities"]
    }
