"""Finds the one document that a user means, and loads it with its entities."""

from collections import Counter
from dataclasses import dataclass
from difflib import get_close_matches
from os.path import abspath, realpath
from pathlib import Path
from typing import NamedTuple

import polars as pl

from spanmill.archive.items import MEMBER, Status
from spanmill.archive.views.shards import SCORE, open_shards
from spanmill.errors import SpanmillError
from spanmill.escaping import valid_unicode, visible

CANDIDATES = 10
SOURCE = pl.col("source")


class Mark(NamedTuple):
    """An entity, as far as a display needs it."""

    start: int
    end: int
    label: str
    score: float | None


@dataclass(frozen=True)
class Document:
    doc_id: str
    source: str
    status: Status
    reason: str | None
    text: str | None
    page_starts: list[int] | None
    marks: list[Mark]

    def label_counts(self) -> dict[str, int]:
        return dict(sorted(Counter(mark.label for mark in self.marks).items()))

    def outcome(self) -> str:
        """The status, with its reason if there is one."""
        return f"{self.status}: {self.reason}" if self.reason else self.status


def load_document(wanted: str, folder: Path) -> Document:
    """`wanted` is a stored source, a doc_id, a path, or the end of exactly one source."""
    with open_shards(folder) as shards:
        if not shards.names:
            raise SpanmillError(visible(f"{folder}: it holds no documents yet. Run `spanmill tag` first."))
        listing = shards.scan("documents").select("doc_id", "source", "shard")
        source = _resolve(wanted, listing, folder)
        doc_id, _, shard = listing.filter(SOURCE.eq(source)).collect().sort("shard").row(-1)
        own = pl.col("doc_id") == doc_id
        rows = shards.scan("documents", [shard]).filter(own).select("status", "reason", "text", "page_starts")
        marks = shards.scan("entities", [shard]).filter(own).select("start", "end", "label", SCORE)
        return Document(
            doc_id=doc_id,
            source=source,
            marks=[Mark(*row) for row in marks.collect().iter_rows()],
            **rows.collect().row(0, named=True),
        )


def _resolve(wanted: str, listing: pl.LazyFrame, folder: Path) -> str:
    file, separator, member = wanted.partition(MEMBER)
    paths = [valid_unicode(absolute(file) + separator + member) for absolute in (abspath, realpath)]
    wanted = valid_unicode(wanted)
    readings = [
        SOURCE.eq(wanted) | pl.col("doc_id").eq(wanted),
        *map(SOURCE.eq, paths),
        SOURCE.str.ends_with(f"/{wanted}"),  # before any ending, so that a.txt is not also data.txt
        SOURCE.str.ends_with(wanted),
    ]
    possible = listing.filter(pl.any_horizontal(readings)).collect()
    for reading in readings:
        sources = possible.filter(reading)["source"].unique().sort()
        if len(sources) == 1:
            return sources.item()
        if len(sources) > 1:
            problem = f"{folder}: {len(sources):,} sources end in {wanted!r}. Give more of the one you mean:"
            raise _with_candidates(problem, sources[:CANDIDATES].to_list())
    problem = f"{folder}: no single document {wanted!r}. Give a source or a doc_id, such as:"
    raise _with_candidates(problem, _similar(wanted, listing))


def _similar(wanted: str, listing: pl.LazyFrame) -> list[str]:
    name = Path(wanted).name.lower()
    containing = listing.filter(SOURCE.str.to_lowercase().str.contains(name, literal=True))
    if sources := containing.select("source").head(CANDIDATES).collect().to_series().to_list():
        return sorted(set(sources))
    sample = listing.select("source").head(10_000).collect().to_series()  # difflib is slow
    by_name = {Path(source).name.lower(): source for source in sample}
    nearest = get_close_matches(name, by_name, n=CANDIDATES) or list(by_name)[:CANDIDATES]
    return [by_name[key] for key in nearest]


def _with_candidates(problem: str, sources: list[str]) -> SpanmillError:
    return SpanmillError("\n  ".join(map(visible, [problem, *sources])))
