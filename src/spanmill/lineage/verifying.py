"""Finds every folder that has a lineage, and gives one verdict on all their links."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

from spanmill.archive.tables import MANIFEST, SCHEMAS
from spanmill.files import digest, digest_json
from spanmill.lineage.finding import folders_under, walk
from spanmill.lineage.folders import RUNS, STAGE_RUNS, Moves
from spanmill.lineage.links import Link, Status, check_records, check_sources, check_upstream
from spanmill.lineage.records import Altered
from spanmill.models.origin import LINEAGE


@dataclass
class Verification:
    ok: bool = True  # nothing has changed, and the folder itself is whole
    root: str | None = None  # covers the digest of every link
    counts: dict[str, dict[str, int]] = field(default_factory=dict)  # by kind, and then by status
    changed: list[Link] = field(default_factory=list)
    missing: list[Link] = field(default_factory=list)

    def add(self, link: Link) -> None:
        self.counts.setdefault(link.kind, dict.fromkeys(get_args(Status), 0))[link.status] += 1
        self.ok &= link.status != "changed"
        if link.status != "verified":
            getattr(self, link.status).append(link)


def verify(top: Path, moves: Moves = ()) -> Verification:
    result, seals, seen = Verification(), dict[str, str](), set[object]()
    for folder in folders_under(top, moves):
        seals[folder.path.relative_to(top).as_posix()] = digest(folder.path / LINEAGE)
        records = [folder.path / LINEAGE, *sorted((folder.path / RUNS).glob("[!.]*.json"))]
        links = list(check_records(records, seen))
        try:
            lineage = folder.load(runs=False)
        except Altered:
            result.ok = False
        else:
            links += check_upstream(lineage, seen)
            result.ok &= all((folder.path / name).is_file() for name in lineage.subject.files)
            for link in check_sources(folder, lineage.subject):
                result.add(link)
        for link in links:
            result.add(link)
    for link in _lost_records(top):
        result.add(link)
        result.ok = False
    for link in check_records(sorted((top / STAGE_RUNS).rglob("*.json")), seen):
        result.add(link)
    result.root = digest_json(seals) if result.ok else None
    return result


def _lost_records(top: Path) -> Iterator[Link]:
    """Of folders that spanmill wrote, which could otherwise be changed unseen."""
    for path, below, files in walk(top):
        is_archive = MANIFEST in files and any(table in below for table in SCHEMAS)
        if LINEAGE not in files and (is_archive or (files and RUNS in below)):
            yield Link("missing", "record", str(path / LINEAGE), "so its folder cannot be checked")
