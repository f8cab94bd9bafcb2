"""Reads raw files into three Parquet splits."""

from spanmill.corpora.sources import CorpusSource
from spanmill.corpora.splitting import complete_splits
from spanmill.files import atomic, write_json
from spanmill.tables import Examples, write_corpus
from spanmill.workspace import Workspace


def run(workspace: Workspace, corpus: str) -> None:
    source = CorpusSource.of(corpus, workspace.params.corpora[corpus])
    splits = complete_splits(source.read(workspace.raw(corpus)), ("test", "validation"))
    with atomic(workspace.bio(corpus)) as scratch:
        write_corpus(splits, scratch)
        write_json(scratch / "corpus.json", {"repairs": Examples.concatenate(list(splits.values())).repairs})
