"""params.yaml: one study, checked before anything runs."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from annotated_types import Ge, Interval, MinLen
from pydantic import StringConstraints

from spanmill.catalog import TaggerSpec, parse_tagger
from spanmill.corpora.declaration import corpus_names
from spanmill.corpora.entry import CorpusEntry
from spanmill.errors import SpanmillError, unknown_name
from spanmill.parsing import parse

# Names become folders, DVC stages and words of a shell command.
Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_-]*$")]


@dataclass(frozen=True, kw_only=True)
class Study:
    name: Name
    title: str
    alpha: Annotated[float, Interval(gt=0, lt=1)] = 0.05


@dataclass(frozen=True, kw_only=True)
class Training:
    seeds: Annotated[list[Annotated[int, Interval(ge=0, lt=2**32)]], MinLen(1)]
    threads: Annotated[int, Ge(1)]

    def __post_init__(self) -> None:
        if len(set(self.seeds)) < len(self.seeds):
            raise ValueError("a seed is listed twice.")


@dataclass(frozen=True, kw_only=True)
class Cell:
    corpus: str
    tagger: str


@dataclass(frozen=True, kw_only=True)
class Archive:
    path: Annotated[str, MinLen(1)]
    model: Annotated[str, MinLen(1)]  # a folder, such as a cell's
    text_column: str | None = None
    id_column: str | None = None
    prune: bool = False
    exact: bool = False
    workers: Annotated[int, Ge(1)] = 1

    def __post_init__(self) -> None:
        for path in (self.path, self.model):
            if "://" in path or path.startswith(("~", "hf:")):
                raise ValueError(
                    f"DVC cannot watch {path}. Write a local path in full, or use `spanmill tag`."
                )


@dataclass(frozen=True, kw_only=True)
class Params:
    study: Study
    training: Training
    corpora: dict[Name, CorpusEntry]
    taggers: dict[Name, dict[str, Any]]
    cells: Annotated[dict[Name, Cell], MinLen(1)]
    archives: dict[Name, Archive] = field(default_factory=dict)

    def tagger(self, name: str, overrides: dict[str, Any] | None = None) -> TaggerSpec:
        return parse_tagger(name, self.row(name, overrides or {}), f"taggers.{name}")

    def row(self, name: str, overrides: dict[str, Any]) -> dict[str, Any]:
        if name not in self.taggers:
            raise SpanmillError(unknown_name("tagger", name, self.taggers))
        # A row's revision is a commit of its own encoder, and means nothing for another.
        unpinned = {"revision": None} if "encoder" in overrides else {}
        return self.taggers[name] | unpinned | overrides


def parse_params(content: Any, path: Path) -> Params:
    params = parse(Params, content, str(path))
    try:
        _check_names(params)
    except SpanmillError as error:
        raise SpanmillError(f"{path}: {error}") from None
    return params


def _check_names(params: Params) -> None:
    for name in params.taggers:
        params.tagger(name)
    for name, entry in params.corpora.items():
        if not entry.path and name not in corpus_names():
            raise SpanmillError(
                f"corpora: {unknown_name('corpus', name, corpus_names())} Your own needs a `path`."
            )
    first_name: dict[Cell, str] = {}
    for name, cell in params.cells.items():
        if cell.corpus not in params.corpora:
            cause = unknown_name("corpus", cell.corpus, params.corpora)
            raise SpanmillError(f"cells.{name}: {cause} It must be listed under `corpora`.")
        if cell.tagger not in params.taggers:
            raise SpanmillError(f"cells.{name}: {unknown_name('tagger', cell.tagger, params.taggers)}")
        if first_name.setdefault(cell, name) != name:
            raise SpanmillError(f"cells.{name}: the same as cells.{first_name[cell]}. Remove one.")
