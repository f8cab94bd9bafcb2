"""What is stored. Each file holds the digest of its own content, so that a changed byte shows."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeVar

from spanmill.errors import SpanmillError
from spanmill.files import atomic, digest_json
from spanmill.parsing import parse

T = TypeVar("T")
FORMAT_VERSION = 1
Kind = Literal[
    "original files",
    "raw corpus",
    "corpus",
    "unlabelled text",
    "made rows",
    "statistics",
    "base",
    "model",
    "predictions",
    "scores",
    "speed",
    "report",
    "documents",
    "archive",
]


@dataclass(frozen=True, kw_only=True)
class Artifact:
    """Something that was read or made. It holds no time, host or absolute path, and no corpus text."""

    kind: Kind
    name: str
    digest: str
    files: dict[str, str] = field(default_factory=dict)  # the SHA-256 of each, by its name in the folder
    path: str | None = None  # of that folder, if it is in a workspace
    parents: list[str] = field(default_factory=list)  # ids
    facts: dict[str, Any] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return digest_json([self.kind, self.name, self.digest])[:16]


@dataclass(frozen=True)
class Code:
    version: str
    commit: str | None = None  # if spanmill runs from a checkout, or was built from one
    dirty: bool = False

    def __str__(self) -> str:
        if not self.commit:
            return f"spanmill {self.version}"
        return self.commit[:12] + ("-dirty" if self.dirty else "")


@dataclass(frozen=True, kw_only=True)
class RunRecord:
    """The manifest of one stage or command."""

    id: str
    job: str
    started: str
    ended: str | None = None
    finished: bool = False
    host: str
    code: Code
    libraries: dict[str, str]
    device: str
    backend: str | None = None
    prefect_flow_run: str | None = None
    prefect_task_run: str | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    inputs: list[Artifact] = field(default_factory=list)
    outputs: list[Artifact] = field(default_factory=list)
    places: dict[str, str] = field(default_factory=dict)  # the folders of inputs that have no `path`
    first_shard: int | None = None  # the serial number at which its rows of an archive begin


@dataclass(frozen=True)
class Graph:
    artifacts: list[Artifact]  # each after its parents; the last is the folder's own


@dataclass(frozen=True)
class Places:
    """Absolute paths, as they were when a folder was written."""

    own: str
    folders: dict[str, str] = field(default_factory=dict)  # by artifact
    bases: list[str] = field(default_factory=list)  # that sources are named from, the latest first


class Altered(SpanmillError):
    pass


def write_sealed(path: Path, record: Any) -> None:
    sealed = _sealed({"format_version": FORMAT_VERSION, **asdict(record)})
    if not path.is_file() or path.read_bytes() != sealed:
        with atomic(path) as scratch:
            scratch.write_bytes(sealed)


def read_sealed(path: Path, kind: type[T]) -> T:
    content = unsealed(path)
    if content.pop("format_version") > FORMAT_VERSION:
        raise SpanmillError(f"{path}: written by a newer spanmill. Upgrade to read it.")
    return parse(kind, content, str(path))


def unsealed(path: Path) -> dict[str, Any]:
    stored = path.read_bytes()
    try:
        content = json.loads(stored)
        del content["seal"]
        if "format_version" in content and _sealed(content) == stored:
            return content
    except (ValueError, TypeError, KeyError):
        pass
    raise Altered(f"{path}: this record has changed since it was written. Restore it, or delete it.")


def _sealed(content: dict[str, Any]) -> bytes:
    return (json.dumps({"seal": digest_json(content), **content}, indent=1) + "\n").encode()
