"""Finds the entities that contain a name, and counts them by document."""

import logging
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from spanmill.archive.views.shards import SCORE, Shards, open_shards, without
from spanmill.errors import SpanmillError, unknown_name
from spanmill.escaping import valid_unicode, visible

log = logging.getLogger(__name__)
MAX_NAME_LENGTH = 1000


@dataclass(frozen=True, slots=True)
class Mention:
    entity_id: str
    doc_id: str
    source: str
    page: int | None
    start: int
    end: int
    text: str
    label: str
    score: float | None


@dataclass(frozen=True, slots=True)
class DocumentCount:
    doc_id: str
    source: str
    mentions: int
    texts: list[str]  # distinct, in order of appearance, as are the labels and pages
    labels: list[str]
    pages: list[int]


@dataclass(frozen=True)
class Found:
    """The totals count every match, whatever the limit."""

    total_mentions: int = 0
    total_documents: int = 0
    documents: list[DocumentCount] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)


def find(
    name: str,
    folder: str | Path,
    *,
    label: str | Sequence[str] | None = None,
    min_score: float | None = None,
    exact: bool = False,
    limit: int | None = None,
    mentions: bool = False,
) -> Found:
    """Search the output of `spanmill tag` for entities that hold `name` as whole words, in any case.

    Documents with the most mentions come first. `exact` asks for the entity's whole text, `mentions`
    also lists each mention, and `limit` shortens both lists, unless it is 0.
    """
    if not 0 < len(name.strip()) <= MAX_NAME_LENGTH:
        raise SpanmillError(f"the name is empty or too long. Give 1 to {MAX_NAME_LENGTH:,} characters.")
    if min_score is not None and not 0 <= min_score <= 1:
        raise SpanmillError(f"a score of {min_score} is not possible. Give one from 0 to 1, such as 0.9.")
    if limit and limit < 0:
        raise SpanmillError(f"the limit {limit} is negative. Give the number of rows to keep.")
    with open_shards(Path(folder)) as shards:
        if not shards.names:
            return Found()
        columns = ["doc_id", "source", "page", "text", "label", "score", "shard"]
        columns += ["entity_id", "start", "end"] if mentions else []
        rows = shards.scan("entities").filter(pl.col("text").str.contains(_pattern(name, exact)))
        hits = without(rows.select(columns), shards.superseded()).collect(engine="streaming")
        if label:
            hits = _with_labels(hits, [label] if isinstance(label, str) else label, shards)
    if min_score is not None:
        if unscored := hits["score"].null_count():
            log.warning("Left out for having no score: %s of the mentions.", f"{unscored:,}")
        hits = hits.filter(min_score <= SCORE)
    return _count(hits.drop("shard"), min(limit or hits.height, hits.height), mentions)


def _pattern(name: str, exact: bool) -> str:
    # The pattern allows for each spelling, soft hyphens and a reply's quote marks,
    # because normalising every entity costs more than the scan.
    words = unicodedata.normalize("NFC", valid_unicode(name)).replace("\xad", "").replace("ß", "ss").split()
    body = r"\s[\s>]*".join(r"\xad?".join(map(_spellings, re.findall("(?i)ss|.", word))) for word in words)
    return rf"(?i)^\s*{body}\s*$" if exact else rf"(?i)(?:^|\W){body}(?:\W|$)"


def _spellings(letter: str) -> str:
    # The regex engine changes case letter for letter, so it does not know that ß is SS.
    other = "ß" if letter.lower() == "ss" else unicodedata.normalize("NFD", letter)
    return f"(?:{'|'.join(map(pl.escape_regex, sorted({letter, other})))})"


def _with_labels(hits: pl.DataFrame, labels: Sequence[str], shards: Shards) -> pl.DataFrame:
    wanted = [valid_unicode(label).lower() for label in labels]
    kept = hits.filter(pl.col("label").str.to_lowercase().is_in(wanted))
    if kept.is_empty():
        known = shards.scan("entities").select(pl.col("label").unique()).collect().to_series().to_list()
        for label in labels:
            if known and label.lower() not in map(str.lower, known):
                log.warning("%s", visible(f"{shards.folder}: {unknown_name('label', label, known)}"))
    return kept


def _count(hits: pl.DataFrame, limit: int, mentions: bool) -> Found:
    counts = hits.group_by("doc_id", "source").agg(mentions=pl.len())
    first = counts.sort("mentions", "source", "doc_id", descending=[True, False, False]).head(limit)
    shown = first.join(hits.drop("source"), on="doc_id", maintain_order="left_right")
    documents = shown.group_by("doc_id", "source", "mentions", maintain_order=True).agg(
        texts=pl.col("text").str.replace_all(r"\s+", " ").str.normalize("NFC").unique(maintain_order=True),
        labels=pl.col("label").unique(maintain_order=True),
        pages=pl.col("page").drop_nulls().unique(maintain_order=True),
    )
    listed = shown.head(limit if mentions else 0).drop("mentions").with_columns(SCORE)
    return Found(
        total_mentions=hits.height,
        total_documents=counts.height,
        documents=[DocumentCount(**row) for row in documents.iter_rows(named=True)],
        mentions=[Mention(**row) for row in listed.iter_rows(named=True)],
    )
