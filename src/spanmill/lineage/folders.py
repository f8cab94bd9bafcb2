"""A lineage as it is kept in a model's, a report's or an archive's folder, and found again after a move."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from spanmill.errors import SpanmillError
from spanmill.lineage.card import write_card
from spanmill.lineage.graph import Lineage
from spanmill.lineage.provenance import provenance
from spanmill.lineage.records import Artifact, Graph, Places, RunRecord, read_sealed, write_sealed
from spanmill.machine import cache_folder
from spanmill.models.origin import LINEAGE

RUNS = ".runs"  # facts about runs. No digest of a folder covers it, and DVC ignores it
PLACES = "places.json"
STAGE_RUNS = "data/runs"  # in a workspace
Moves = Sequence[tuple[Path, Path]]  # folders that have moved: from, to


@dataclass(frozen=True)
class Folder:
    path: Path
    moves: Moves = ()

    def save(self, lineage: Lineage, bases: Sequence[str] = ()) -> None:
        for run in lineage.runs.values():
            write_sealed(self.run_file(run), run)
        folders = {key: str(place) for key, place in lineage.places.items()}
        write_sealed(self.path / RUNS / PLACES, Places(str(self.path.resolve()), folders, list(bases)))
        write_sealed(self.path / LINEAGE, Graph(list(lineage.artifacts.values())))
        if lineage.subject.kind == "model":
            write_card(provenance(lineage), self.path)

    def run_file(self, run: RunRecord) -> Path:
        return self.path / RUNS / f"{run.id}.json"

    def load(self, *, runs: bool = True) -> Lineage:
        if not (self.path / LINEAGE).is_file():
            raise no_lineage(self.path)
        artifacts = {one.id: one for one in read_sealed(self.path / LINEAGE, Graph).artifacts}
        subject = list(artifacts.values())[-1]
        places = {key: place for key, one in artifacts.items() if (place := self._place(one))}
        places[subject.id] = self.path.resolve()
        for key, whole in artifacts.items():
            # Outside the pipeline, a model outlives the originals of its parts.
            if key in places and not whole.path:
                places |= {part: places[key] / name for name, part in whole.facts.get("parts", {}).items()}
        return Lineage(subject, artifacts, self._runs(artifacts) if runs else {}, places)

    def source(self, name: str) -> Path | None:
        """Where an archive's source file is now."""
        named = [name] if name.startswith("/") else [f"{base}/{name}" for base in self.recorded.bases]
        paths = [path for one in named for path in self._candidates(one)]
        return next(filter(is_there, paths + ([self.workspace / name] if self.workspace else [])), None)

    @cached_property
    def recorded(self) -> Places:
        path = self.path / RUNS / PLACES
        return read_sealed(path, Places) if path.is_file() else Places(str(self.path.resolve()))

    @cached_property
    def workspace(self) -> Path | None:
        return next((above for above in self.path.resolve().parents if (above / "dvc.yaml").is_file()), None)

    def _place(self, artifact: Artifact) -> Path | None:
        """The first folder that has any of its files, or else the one that had them."""
        recorded = self.recorded.folders.get(artifact.id)
        folders = self._candidates(recorded) if recorded else []
        if not folders and self.workspace and artifact.path:  # as after `dvc pull`
            folders = [(self.workspace / artifact.path).resolve()]
        found = (folder for folder in folders if any(is_there(folder / name) for name in artifact.files))
        return next(found, folders[-1] if folders else None)

    def _candidates(self, recorded: str) -> list[Path]:
        """What was copied along with this folder comes before its original."""
        path = Path(os.path.normpath(recorded))
        for old, new in self.moves:
            for spelling in (old.absolute(), old.resolve()):  # a source may be named through a link
                if path.is_relative_to(spelling):
                    return [new.resolve() / path.relative_to(spelling)]
        if self._here == self.recorded.own:
            return [path]
        return [Path(os.path.normpath(f"{self._here}/{os.path.relpath(path, self.recorded.own)}")), path]

    @cached_property
    def _here(self) -> str:
        return str(self.path.resolve())

    def _runs(self, artifacts: dict[str, Artifact]) -> dict[str, RunRecord]:
        files = sorted(set((self.path / RUNS).glob("[!.]*.json")) - {self.path / RUNS / PLACES})
        own = {run.id: run for run in (read_sealed(file, RunRecord) for file in files)}
        subject = list(artifacts.values())[-1]
        # `dvc checkout` brings other outputs, and leaves the hidden manifests of the last run here.
        current = subject.kind == "archive" or any(
            a.id == subject.id for r in own.values() for a in r.outputs
        )
        if (own and current) or not self.workspace:
            return own
        return {r.id: r for r in stage_runs(self.workspace) if any(a.id in artifacts for a in r.outputs)}


def is_there(file: Path) -> bool:
    """Unlike `Path.is_file`, also where the path leads into another user's closed folder."""
    return os.path.isfile(file)  # noqa: PTH113


def stage_runs(root: Path) -> Iterator[RunRecord]:
    """Those that can be read: another stage may be replacing its own."""
    for file in sorted((root / STAGE_RUNS).rglob("*.json")):
        try:
            yield read_sealed(file, RunRecord)
        except (FileNotFoundError, SpanmillError):
            continue


def file_of(lineage: Lineage, artifact: Artifact, name: str) -> Path | None:
    """A catalogue corpus's file may also be in the mirror, or among the downloads."""
    paths = [lineage.places[artifact.id] / name] if artifact.id in lineage.places else []
    if (folder := artifact.facts.get("mirror")) and not artifact.path:
        if mirror := os.environ.get("SPANMILL_MIRROR"):
            paths.append(Path(mirror, folder, name))
        paths.append(cache_folder() / "downloads" / artifact.files[name])
    return next(filter(is_there, paths), None)


def cached_tokens(corpus: Artifact) -> Path:
    return cache_folder() / "tokens" / f"{corpus.facts['digests']['train']}.parquet"


def no_lineage(path: Path) -> SpanmillError:
    return SpanmillError(
        f"{path}: no {LINEAGE} here. Name the folder of a model, a report or tagged documents."
    )
