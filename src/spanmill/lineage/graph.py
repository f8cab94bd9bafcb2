"""One artifact with all that it came from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from spanmill.files import digest, digest_listing, files_under
from spanmill.lineage.records import Artifact, Kind, RunRecord


@dataclass(frozen=True)
class Lineage:
    subject: Artifact
    artifacts: dict[str, Artifact]  # by id, each after its parents, and the subject last
    runs: dict[str, RunRecord] = field(default_factory=dict)  # by id; those that are at hand
    places: dict[str, Path] = field(default_factory=dict)  # the artifacts' folders, as far as they are known

    @classmethod
    def of(cls, artifact: Artifact, parents: Sequence[Self] = (), place: Path | None = None) -> Self:
        subject = replace(artifact, parents=list(dict.fromkeys(parent.subject.id for parent in parents)))
        own = cls(subject, {subject.id: subject}, {}, {subject.id: place.resolve()} if place else {})
        return cls.join([*parents, own])

    @classmethod
    def join(cls, lineages: Sequence[Self]) -> Self:
        """Of two accounts of one artifact the first stands, so that its parents come before it."""
        artifacts: dict[str, Artifact] = {}
        for lineage in lineages:
            artifacts |= {key: one for key, one in lineage.artifacts.items() if key not in artifacts}
        runs = {key: run for lineage in lineages for key, run in lineage.runs.items()}
        places = {key: place for lineage in lineages for key, place in lineage.places.items()}
        return cls(lineages[-1].subject, artifacts, runs, places)

    def with_run(self, run: RunRecord) -> Self:
        return replace(self, runs=self.runs | {run.id: run})

    def at(self, artifact: Artifact) -> Self:
        """The part that leads to one of its artifacts."""
        wanted = {artifact.id}
        for one in reversed(self.artifacts.values()):
            if one.id in wanted:
                wanted.update(one.parents)
        return type(self)(
            artifact,
            {key: one for key, one in self.artifacts.items() if key in wanted},
            {key: run for key, run in self.runs.items() if any(one.id in wanted for one in run.outputs)},
            {key: place for key, place in self.places.items() if key in wanted},
        )

    def parents(self, kind: Kind | None = None) -> list[Self]:
        found = (self.artifacts[key] for key in self.subject.parents)
        return [self.at(parent) for parent in found if kind in (None, parent.kind)]

    def all(self, kind: Kind) -> list[Artifact]:
        return [artifact for artifact in self.artifacts.values() if artifact.kind == kind]

    def parts(self) -> dict[str, Self]:
        """Of a model that is made of others, by their names in it."""
        return {name: self.at(self.artifacts[key]) for name, key in self.subject.facts["parts"].items()}

    def runs_in_order(self) -> list[RunRecord]:
        return sorted(self.runs.values(), key=lambda run: run.started)

    @property
    def place(self) -> Path | None:
        return self.places.get(self.subject.id)

    @property
    def run(self) -> RunRecord | None:
        """The latest that made the subject."""
        makers = (run for run in self.runs.values() if any(a.id == self.subject.id for a in run.outputs))
        return max(makers, key=lambda run: run.started, default=None)


def hashed(kind: Kind, name: str, folder: Path, files: Iterable[Path], **rest: Any) -> Artifact:
    digests = {file.relative_to(folder).as_posix(): digest(file) for file in files}
    return Artifact(kind=kind, name=name, digest=digest_listing(digests), files=digests, **rest)


def folder_and_files(path: Path) -> tuple[Path, list[Path]]:
    return (path, files_under(path)) if path.is_dir() else (path.parent, [path])
