"""Keeps a tagged archive's lineage in step with its files, over any number of runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from spanmill.archive.run import ArchiveRun
from spanmill.archive.tables import source_tables
from spanmill.files import digest_listing
from spanmill.lineage.folders import Folder
from spanmill.lineage.graph import Lineage
from spanmill.lineage.models import lineage_of
from spanmill.lineage.recording import begin, end
from spanmill.lineage.records import Artifact, write_sealed
from spanmill.machine import device
from spanmill.models.origin import LINEAGE, MODEL_DIGITS


@contextmanager
def recording(work: ArchiveRun, settings: dict[str, Any], *, on_gpu: bool) -> Iterator[None]:
    """The record is written before the work too, so that a killed run's rows can be explained."""
    folder, store = Folder(work.store.folder), work.store
    before = folder.load(runs=False) if (folder.path / LINEAGE).exists() else None
    store.digests.trust(before.subject.files if before else {})
    model, digests = lineage_of(work.origin), dict(store.digests.known)
    earlier = before.parents("model") if before else []
    models = [*(one for one in earlier if one.subject.digest != work.origin.digest), model]
    base = work.inputs.listing.base
    bases = list(dict.fromkeys([str(base), *folder.recorded.bases])) if base else folder.recorded.bases
    run = replace(begin("tag"), device=device(child_uses_gpu=on_gpu), first_shard=store.serial + 1)
    write_sealed(folder.run_file(run), replace(run, settings=settings))
    folder.save(_archive(store.digests.known, models, folder.path), bases)
    finished = False
    try:
        yield
        used = work.ledger.models()
        models = [one for one in models if one.subject.digest[:MODEL_DIGITS] in used]
        finished = True
    finally:
        archive = _archive(store.digests.known, models, folder.path)
        folder.save(archive, bases)
        store.digests.drop_old_sources()
        if store.digests.known == digests:
            folder.run_file(run).unlink()
        else:
            run = end(run, [Lineage.of(archive.subject, [*archive.parents("documents"), model])], settings)
            write_sealed(folder.run_file(run), replace(run, finished=finished, backend=work.summary.backend))


def _archive(files: dict[str, str], models: list[Lineage], folder: Path) -> Lineage:
    files = dict(sorted(files.items()))
    # The table of sources stands for the documents, which may be millions.
    tables = [files[name] for name in source_tables(files)]
    sources = [Lineage.of(Artifact(kind="documents", name="source files", digest=one)) for one in tables]
    archive = Artifact(kind="archive", name="tagged documents", digest=digest_listing(files), files=files)
    return Lineage.of(archive, [*sources, *models], folder)
