"""Stops a corpus that fails its expectations. Training depends on the statistics that a pass leaves."""

from dataclasses import asdict, replace

from spanmill.corpora.sources import CorpusSource
from spanmill.files import write_json
from spanmill.formats.parquet import read_split
from spanmill.tables import SPLITS
from spanmill.validation.gate import require_valid
from spanmill.validation.statistics import corpus_statistics
from spanmill.workspace import Workspace


def run(workspace: Workspace, corpus: str) -> None:
    splits = {split: read_split(workspace.bio(corpus), split) for split in SPLITS}
    entry = workspace.params.corpora[corpus]
    if declared := CorpusSource.of(corpus, entry).declared:
        whole = {split: counts for split, counts in declared.expected.items() if split not in entry.samples()}
        declared = replace(declared, expected=whole)
    require_valid(corpus, splits, declared)
    statistics = {split: asdict(counts) for split, counts in corpus_statistics(splits).items()}
    write_json(workspace.validation(corpus), statistics)
