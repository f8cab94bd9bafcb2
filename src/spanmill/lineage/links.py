"""Checks the links of one lineage: its records, the files behind it and its source documents."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from spanmill.archive.digests import read_sources
from spanmill.archive.tables import SCHEMAS, source_tables
from spanmill.errors import SpanmillError
from spanmill.files import digest, files_under
from spanmill.lineage.folders import Folder, file_of, is_there
from spanmill.lineage.graph import Lineage
from spanmill.lineage.models import hub_snapshot
from spanmill.lineage.records import Altered, Artifact, unsealed
from spanmill.models.origin import LINEAGE, model_files

Status = Literal["verified", "missing", "changed"]


@dataclass(frozen=True)
class Link:
    status: Status
    kind: str
    path: str
    note: str = ""


def check_records(paths: list[Path], seen: set[object]) -> Iterator[Link]:
    for path in map(Path.resolve, paths):
        if not _is_new(path, seen):
            continue
        try:
            unsealed(path)
        except Altered:
            yield Link("changed", "record", str(path))
        else:
            yield Link("verified", "record", str(path))


def check_upstream(lineage: Lineage, seen: set[object]) -> Iterator[Link]:
    files = [
        (one, name, lineage.places.get(key, Path(one.path or one.name)) / name)
        for key, one in lineage.artifacts.items()
        for name in one.files
    ]
    latest = {path: one.files[name] for one, name, path in files}
    for one, name, path in files:
        if _is_new((path, one.files[name]), seen):
            yield _check_file(lineage, one, name, path, latest[path])
    for key, one in lineage.artifacts.items():
        place = lineage.places.get(key)
        if not _is_new((key, place), seen):
            continue
        if not one.files:
            yield from _pinned(one)
        elif place and any(is_there(place / name) for name in one.files):
            yield from (link for link in _present(one, place) if Path(link.path) not in latest)
            if one.kind == "model":
                yield from check_records(sorted(place.rglob(LINEAGE)), seen)


def _is_new(key: object, seen: set[object]) -> bool:
    """What several outputs came from is checked once."""
    new = key not in seen
    seen.add(key)
    return new


def _check_file(lineage: Lineage, artifact: Artifact, name: str, path: Path, latest: str) -> Link:
    link = _compare(artifact.kind, file_of(lineage, artifact, name), artifact.files[name], str(path))
    if link.status != "changed":
        return link
    if latest != artifact.files[name]:  # an archive may keep rows of a model that was since trained again
        return replace(link, status="missing", note="a later version has replaced it")
    if artifact.kind == "model" and _was_made_anew(path, name):
        return replace(link, note="another model was trained in its place. Tag again with that one")
    return link


def _was_made_anew(file: Path, name: str) -> bool:
    with suppress(SpanmillError, OSError):
        return Folder(file.parents[name.count("/")]).load(runs=False).subject.files.get(name) == digest(file)
    return False


def _compare(kind: str, file: Path | None, sha256: str, name: str) -> Link:
    if not file:
        return Link("missing", kind, name)
    try:
        return Link("verified" if digest(file) == sha256 else "changed", kind, str(file))
    except OSError as error:
        return Link("missing", kind, name, f"it cannot be read: {error.strerror}")


def _present(artifact: Artifact, folder: Path) -> Iterator[Link]:
    """Each file of a model or a table, as if it had been added: one more changes what those give."""
    note = "it is not in the record"
    if artifact.kind == "model":
        yield from (Link("changed", "model", str(folder / name), note) for name in model_files(folder))
    elif artifact.kind == "archive":
        note += ". If `spanmill tag` was killed or is running, let it finish"
        for table in SCHEMAS:
            yield from (
                Link("changed", "archive", str(f), note) for f in sorted(folder.glob(f"{table}/*.parquet"))
            )


def _pinned(artifact: Artifact) -> Iterator[Link]:
    """What has no files on record. The Hub's cache names each file of weights after its SHA-256."""
    if artifact.kind not in ("base", "raw corpus"):
        return
    revision = artifact.facts.get("revision")
    snapshot = hub_snapshot(artifact.name, revision) if revision and artifact.facts["hub"] else None
    blobs = {f: f.readlink().name for f in (files_under(snapshot) if snapshot else []) if f.is_symlink()}
    weights = {file: name for file, name in blobs.items() if re.fullmatch("[0-9a-f]{64}", name)}
    yield from (_compare(artifact.kind, file, sha256, str(file)) for file, sha256 in weights.items())
    if not weights:
        name = f"{artifact.name}@{revision}" if revision else artifact.name
        yield Link("missing", artifact.kind, name, "it is known by name alone")


def check_sources(folder: Folder, subject: Artifact) -> Iterator[Link]:
    for name in source_tables(subject.files) if subject.kind == "archive" else []:
        table = folder.path / name
        if not table.is_file() or digest(table) != subject.files[name]:
            continue  # `check_upstream` names it
        for file, sha256 in read_sources(table):
            if sha256:
                yield _compare("source", folder.source(file), sha256, file)
            else:
                yield Link("missing", "source", file, "it was not read as a local file")
