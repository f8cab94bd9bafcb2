"""What a model says of itself. A trained model is a folder with this file and its family's own."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from spanmill.errors import SpanmillError
from spanmill.files import read_json, write_json
from spanmill.parsing import parse
from spanmill.runs import Trial
from spanmill.words import Style

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
CROSS_VALIDATION = "cross-validation"  # in place of a split, for a model that trained on all its data
CASCADE, ENSEMBLE = "cascade", "ensemble"  # in place of a family, for a folder that holds several models
OVERLAY = "overlay"  # likewise, for rules over a model. It has no folder, and its parts stay where they are


@dataclass(frozen=True)
class Mentions:
    gold: int
    predicted: int
    correct: int


@dataclass(frozen=True, kw_only=True)
class Manifest:
    format_version: int = FORMAT_VERSION
    tagger: str
    family: str
    settings: dict[str, Any]  # all of them, defaults included
    labels: list[str]
    label_map: dict[str, str] | None = None  # if there is one, types outside `labels` are dropped after it
    style: Style = field(default_factory=Style)  # of the words that it was trained on
    # A ready-made model has none of the rest.
    seed: int | None = None
    threads: int | None = None
    validation_f1: float | None = None
    measured: dict[str, dict[str, Mentions]] = field(default_factory=dict)  # by split, and then by type
    search: list[Trial] = field(default_factory=list)  # the grid that its settings were chosen from
    recipe: dict[str, Any] = field(default_factory=dict)  # the keys that made more rows to train on
    inputs: str | None = None  # a digest of all that training depended on

    def parts(self) -> list[str]:
        """The folders of the models that it is made of."""
        if self.family == ENSEMBLE:
            return [f"member-{number + 1}" for number in range(self.settings["members"])]
        if self.family == OVERLAY:
            return ["model", "rules"]
        return ["student", "teacher"] if self.family == CASCADE else []

    def write(self, folder: Path) -> None:
        write_json(folder / MANIFEST, asdict(self))


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise SpanmillError(
            f"{folder}: no model here, since there is no {MANIFEST}. `spanmill train` makes one."
        )
    content = read_json(path)
    version = content.get("format_version") if isinstance(content, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise SpanmillError(f"{folder}: written by a newer spanmill. Upgrade to load it.")
    return parse(Manifest, content, str(path))
