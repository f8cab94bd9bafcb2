"""The artifacts for what a model learns from besides a corpus: documents, and the rows that a recipe made."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from spanmill.archive.listing import Listing, Root
from spanmill.archive.sampling import Sampled
from spanmill.corpora.made import MADE_BY
from spanmill.files import digest_json
from spanmill.formats.parquet import read_table
from spanmill.lineage.graph import Lineage, hashed
from spanmill.lineage.records import Artifact
from spanmill.models.origin import Origin


def sampled_documents(listing: Listing, sampled: Sequence[Sampled]) -> list[Lineage]:
    """One for each input that gave text."""
    numbers = sorted({part.file.root for part in sampled})
    return [_source(listing.roots[n], [part for part in sampled if part.file.root == n]) for n in numbers]


def made_rows(
    model: Origin, table: Path, parents: Sequence[Lineage], path: str | None = None
) -> list[Lineage]:
    """One, or none for a model without a recipe. `path` is that of the table's folder in a workspace."""
    if not model.manifest.recipe:
        return []
    methods = Counter(name.removeprefix(MADE_BY) for name in read_table(table)["annotator"].to_pylist())
    facts = {"recipe": model.manifest.recipe, "sentences": dict(methods)}
    rows = hashed(
        "made rows", f"made for {model.manifest.tagger}", table.parent, [table], path=path, facts=facts
    )
    return [Lineage.of(rows, parents, table.parent)]


def _source(root: Root, parts: Sequence[Sampled]) -> Lineage:
    facts = {"documents": len(parts)}
    if root.remote or not root.location:
        digest = digest_json([part.text for part in parts])
        return Lineage.of(Artifact(kind="unlabelled text", name=root.name, digest=digest, facts=facts))
    path, files = Path(root.location), sorted({Path(os.fsdecode(part.file.location)) for part in parts})
    folder = path if path.is_dir() else path.parent
    return Lineage.of(hashed("unlabelled text", path.name, folder, files, facts=facts), place=folder)
