"""Reads raw files into three Parquet splits."""

from spanmill.corpora.sources import CorpusSource
from spanmill.corpora.splitting import complete_splits, subsample
from spanmill.errors import SpanmillError
from spanmill.files import atomic, read_json, write_json
from spanmill.formats.parquet import write_corpus
from spanmill.tables import ledger_of
from spanmill.workspace import Workspace


def run(workspace: Workspace, corpus: str) -> None:
    entry, raw = workspace.params.corpora[corpus], workspace.raw(corpus)
    own = entry.own_files(workspace.root) or raw
    try:
        read = CorpusSource.of(corpus, entry).read(raw / own.name if own.is_file() else raw)
        splits = complete_splits(read, ("test", "validation"))
    except SpanmillError as error:
        # Name the user's own file, since correcting our copy of it would not last.
        raise SpanmillError(str(error).replace(str(raw), str(own if own.is_dir() else own.parent))) from None
    splits |= {split: subsample(splits[split], size) for split, size in entry.samples().items()}
    ledger = ledger_of(read)
    ledger.log(corpus)
    with atomic(workspace.bio(corpus)) as scratch:
        write_corpus(splits, scratch)
        (scratch / "ledger.jsonl").write_bytes(b"".join(ledger.json_lines()))
        write_json(
            scratch / "corpus.json",
            {"source": read_json(workspace.stamp("corpora", corpus)), **ledger.totals()},
        )
