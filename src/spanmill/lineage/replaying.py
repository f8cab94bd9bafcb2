"""Extracts and tags one document again, and compares that with its stored rows."""

import re
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from spanmill.archive.extraction import Extractors
from spanmill.archive.inputs import Inputs
from spanmill.archive.items import Reading
from spanmill.archive.listing import Listing
from spanmill.archive.shards import Document
from spanmill.archive.views.document import load_document
from spanmill.archive.views.shards import open_shards
from spanmill.errors import SpanmillError
from spanmill.lineage.entities import model_of
from spanmill.lineage.folders import Folder
from spanmill.lineage.graph import Lineage
from spanmill.lineage.reopening import open_model
from spanmill.models.overlay import open_text_tagger
from spanmill.parsing import parse

Mention = tuple[int, int, str]


@dataclass(frozen=True)
class Replay:
    source: str
    same_text: bool | None  # None if the source's bytes are not at hand, and the stored text was tagged
    same: int
    lost: list[Mention]
    gained: list[Mention]

    @property
    def ok(self) -> bool:
        return self.same_text is not False and not self.lost and not self.gained


def replay(wanted: str, folder: Folder) -> Replay:
    """`wanted` is an entity's id, or names a document as for `spanmill show`."""
    stored = load_document(re.sub(r"^([0-9a-f]{20})-[0-9a-f]{16}$", r"\1", wanted), folder.path)
    if stored.text is None:
        raise SpanmillError(
            f"{stored.source}: it was not tagged ({stored.outcome()}). Name another document."
        )
    with open_shards(folder.path) as shards:
        rows = shards.scan("documents").filter(pl.col("doc_id") == stored.doc_id).sort("shard")
        file, sha256, model, backend, _ = (
            rows.select("file", "sha256", "model", "backend", "shard").collect().row(-1)
        )
    archive, path = folder.load(), folder.source(file)
    origin = open_model(model_of(archive, model))
    text = _extract(path, sha256, archive) if path else None
    parts = open_text_tagger(origin, backend, 1)([stored.text if text is None else text])
    found = {(e.start, e.end, e.label) for part in parts for e in part.entities}
    before = {(mark.start, mark.end, mark.label) for mark in stored.marks}
    same_text = None if text is None else text == stored.text
    return Replay(
        stored.source, same_text, len(found & before), sorted(before - found), sorted(found - before)
    )


def _extract(path: Path, sha256: str, archive: Lineage) -> str | None:
    """The text of the document in `path` that has this digest, by the options of any run."""
    used = [run.settings["reading"] for run in archive.runs.values() if "reading" in run.settings]
    for reading in dict.fromkeys([*(parse(Reading, one, "reading") for one in used), Reading()]):
        inputs = Inputs(Listing(path, None, None), reading)
        with closing(inputs.read(inputs.listing.files())) as items:  # type: ignore[type-var]
            for file, item, _ in items:
                if Document.of(item, file.name).sha256 == sha256:
                    with closing(Extractors(1)) as extractors:
                        return extractors.one(item, reading).text
    return None
