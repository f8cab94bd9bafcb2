"""Copies or downloads a corpus's raw files, and checks them against their pinned hashes."""

from spanmill.corpora.sources import CorpusSource
from spanmill.files import atomic
from spanmill.workspace import Workspace


def run(workspace: Workspace, corpus: str) -> None:
    with atomic(workspace.raw(corpus)) as scratch:
        scratch.mkdir()
        CorpusSource.of(corpus, workspace.params.corpora[corpus]).fetch(scratch, workspace.root)
