"""Where one tagged entity came from."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from spanmill.archive.digests import unreadable_sources
from spanmill.archive.items import MEMBER
from spanmill.archive.tables import source_tables
from spanmill.archive.views.shards import SCORE, open_shards
from spanmill.errors import SpanmillError
from spanmill.lineage.graph import Lineage
from spanmill.lineage.occurrence import Occurrence, occurrence
from spanmill.lineage.prompts import Exchange, exchanges
from spanmill.lineage.provenance import Precision, Provenance, provenance
from spanmill.lineage.records import RunRecord
from spanmill.models.manifest import OVERLAY
from spanmill.models.merging import ADDED

_CONTEXT = 80  # characters on each side
_ABOUT = ("doc_id", "source", "sha256", "file", "extractor", "backend", "model", "text", "shard")


@dataclass(frozen=True, kw_only=True)
class EntityLineage:
    entity_id: str
    text: str
    label: str
    score: float | None
    start: int
    end: int
    page: int | None
    before: str
    after: str
    doc_id: str
    source: str
    sha256: str  # of the document's own bytes
    file: str
    file_sha256: str | None
    member: str | None
    extractor: str
    backend: str
    tier: str | None  # of a cascade, or the rule that found it
    found_by: str  # the name of the model, of its part or of the rules file
    model: Provenance
    precision: Precision | None  # for this type, of the model or tier that found it
    in_training_data: Occurrence
    exchanges: list[Exchange]  # with language models
    notes: list[str]
    run: RunRecord | None


def model_of(archive: Lineage, short_digest: str) -> Lineage:
    for model in archive.parents("model"):
        if model.subject.digest.startswith(short_digest):
            return model
    raise SpanmillError(
        f"{archive.place}: its lineage lacks the model {short_digest}. Tag into a new folder."
    )


def explain_entity(entity_id: str, folder: Path, archive: Lineage) -> EntityLineage:
    entity, document = _rows(entity_id, folder)
    model = model_of(archive, document.pop("model"))
    text, shard = document.pop("text"), document.pop("shard")
    finder = _finder(model, entity["tier"] or "")
    asked, notes = _exchanges(finder, text, entity["start"])
    return EntityLineage(
        **entity,
        **document,
        before=text[max(0, entity["start"] - _CONTEXT) : entity["start"]],
        after=text[entity["end"] : entity["end"] + _CONTEXT],
        file_sha256=_file_digest(document["file"], folder, archive),
        member=document["source"].removeprefix(document["file"]).removeprefix(MEMBER) or None,
        found_by=finder.subject.name,
        model=provenance(model),
        precision=provenance(finder).precision.get(entity["label"]),
        in_training_data=occurrence(entity["text"], finder),
        exchanges=asked,
        notes=notes,
        run=_run_of(shard, archive),
    )


def _finder(model: Lineage, tier: str) -> Lineage:
    """The part of a model that found an entity."""
    name, parts = tier, model.parts()
    if model.subject.facts["family"] == OVERLAY:
        name = "rules" if tier.startswith(ADDED) else "model"
    return _finder(parts[name], tier) if name in parts else model


def _exchanges(finder: Lineage, text: str, start: int) -> tuple[list[Exchange], list[str]]:
    """Those of each language model in it, and a note for each whose are not at hand."""
    asked, notes = [], []
    for model in {one.subject.id: one for one in (*finder.parts().values(), finder)}.values():
        if model.subject.facts["family"] == "llm":
            try:
                asked += exchanges(model, text, start)
            except SpanmillError as error:
                notes.append(f"The prompt and the reply are not at hand. {error}")
    return asked, notes


def _run_of(shard: str, archive: Lineage) -> RunRecord | None:
    serial = int(shard.partition("-")[0])
    earlier = [run for run in archive.runs_in_order() if run.first_shard and run.first_shard <= serial]
    return earlier[-1] if earlier else None


def _rows(entity_id: str, folder: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """An entity's id starts with its document's, so only one shard's entities are read."""
    own = pl.col("doc_id") == entity_id.partition("-")[0]
    with open_shards(folder) as shards:
        holders = []
        if shards.names:
            holders = shards.scan("documents").filter(own).select("shard").collect()["shard"].to_list()
        for shard in sorted(holders, reverse=True):
            entities = shards.scan("entities", [shard]).filter(own, pl.col("entity_id") == entity_id)
            columns = ["entity_id", "text", "label", SCORE, "start", "end", "page", "tier"]
            for entity in entities.select(columns).collect().iter_rows(named=True):
                document = shards.scan("documents", [shard]).filter(own).select(_ABOUT)
                return entity, document.collect().row(0, named=True)
    raise SpanmillError(f"{folder}: no entity {entity_id!r}. `spanmill find NAME DIR --mentions` lists ids.")


def _file_digest(file: str, folder: Path, archive: Lineage) -> str | None:
    for table in (folder / name for name in source_tables(archive.subject.files)):
        try:
            rows = pl.scan_parquet(table.absolute(), glob=False).filter(pl.col("file") == file).collect()
        except (pl.exceptions.PolarsError, OSError):
            raise unreadable_sources(table) from None
        return rows["sha256"].first()  # type: ignore[return-value]
    return None
