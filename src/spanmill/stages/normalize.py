"""Reads raw files into three Parquet splits."""

from spanmill.corpora.sources import CorpusSource
from spanmill.corpora.splitting import complete_splits, subsample
from spanmill.errors import SpanmillError
from spanmill.files import atomic, read_json, write_json
from spanmill.tables import Examples, write_corpus
from spanmill.workspace import Workspace


def run(workspace: Workspace, corpus: str) -> None:
    entry, raw = workspace.params.corpora[corpus], workspace.raw(corpus)
    try:
        splits = complete_splits(CorpusSource.of(corpus, entry).read(raw), ("test", "validation"))
    except SpanmillError as error:
        # Name the user's own file, since correcting our copy of it would not last.
        own = entry.own_files(workspace.root) or raw
        raise SpanmillError(str(error).replace(str(raw), str(own if own.is_dir() else own.parent))) from None
    splits["train"] = subsample(splits["train"], entry.train_sentences)
    ledger = Examples.concatenate(list(splits.values())).ledger
    with atomic(workspace.bio(corpus)) as scratch:
        write_corpus(splits, scratch)
        write_json(
            scratch / "corpus.json",
            {"source": read_json(workspace.stamp("corpora", corpus)), **ledger.totals()},
        )
