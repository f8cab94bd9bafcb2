"""Looks for a string in a model's training data, where that is at hand and as it was."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from spanmill.errors import SpanmillError
from spanmill.files import copy, digest
from spanmill.lineage.folders import cached_tokens, file_of
from spanmill.lineage.graph import Lineage
from spanmill.lineage.provenance import training_corpora
from spanmill.words import Style

_LONGEST = 1000  # characters; no pattern is built for more


@dataclass(frozen=True)
class Occurrence:
    answer: str  # yes, no or unknown
    sentences: dict[str, int | None]  # that hold it, by corpus; None where that is not at hand


def occurrence(text: str, model: Lineage) -> Occurrence:
    """As whole words in the train split or the made rows, however those were split and spaced."""
    shown = Style(**model.subject.facts["style"]).shown(text.replace("\n>", " "))
    letters = ("['’]" if letter in "'’" else pl.escape_regex(letter) for letter in "".join(shown.split()))
    pattern = f"(^| ){' ?'.join(letters)}( |$)"
    holding = pl.col("tokens").list.join(" ").str.contains(pattern).sum()
    counts: list[tuple[str, int | None]] = []
    # What a recipe took from unlabelled text is in its table. A family keeps no record of what it took.
    taken = {key for rows in model.all("made rows") for key in rows.parents}
    others = [*model.all("made rows"), *(one for one in model.all("unlabelled text") if one.id not in taken)]
    for corpus in [*training_corpora(model), *map(model.at, others)]:
        train = _train_split(corpus) if len(text) <= _LONGEST else None
        counts.append(
            (corpus.subject.name, None if train is None else train.select(holding).collect().item())
        )
    numbers = [count for _, count in counts]
    if any(numbers):
        return Occurrence("yes", dict(counts))
    return Occurrence("no" if numbers and None not in numbers else "unknown", dict(counts))


def _train_split(corpus: Lineage) -> pl.LazyFrame | None:
    if corpus.subject.kind == "unlabelled text":
        return None
    if names := list(corpus.subject.files):
        table = _intact(corpus, names[0] if corpus.subject.kind == "made rows" else "train.parquet")
        return pl.scan_parquet(table, glob=False) if table else None
    for raw in corpus.parents("raw corpus"):
        files = {name: file for name in raw.subject.files if (file := _intact(raw, name))}
        if files and len(files) == len(raw.subject.files):
            cached = cached_tokens(corpus.subject)
            return pl.scan_parquet(cached, glob=False) if cached.exists() else _read_again(corpus, raw, files)
    return None


def _intact(lineage: Lineage, name: str) -> Path | None:
    file = file_of(lineage, lineage.subject, name)
    return file if file and digest(file) == lineage.subject.files[name] else None


def _read_again(corpus: Lineage, raw: Lineage, files: dict[str, Path]) -> pl.LazyFrame | None:
    """As `train` or `choose` read it. Another version of spanmill may read it otherwise."""
    from spanmill.corpora.declaration import corpus_names, declaration
    from spanmill.corpora.entry import CorpusEntry
    from spanmill.corpora.sources import CorpusSource
    from spanmill.corpora.splitting import training_splits
    from spanmill.lineage.corpora import digest_examples

    name, facts = raw.subject.name, raw.subject.facts
    entry = CorpusEntry(path=None if facts["mirror"] else name, **facts["reading"])
    source = CorpusSource(
        name, entry, declaration(name) if facts["in_catalogue"] and name in corpus_names() else None
    )
    with TemporaryDirectory() as scratch:
        for key, file in files.items():
            if not (target := Path(scratch, key)).resolve().is_relative_to(Path(scratch).resolve()):
                return None
            copy(file, target)
        single = name in files and not source.declared
        held_out = "validation" in corpus.subject.facts["splits"]
        try:
            splits = source.read(Path(scratch, name if single else ""))
            splits = training_splits(splits, corpus.subject.facts["train_sentences"], validation=held_out)
        except SpanmillError:
            return None
    train = splits["train"]
    same = digest_examples(train) == corpus.subject.facts["digests"]["train"]
    return pl.DataFrame(train.table.select(["tokens"])).lazy() if same else None
