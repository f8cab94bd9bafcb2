"""Finds the families of taggers by name, and imports a framework only when it is needed."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spanmill.errors import SpanmillError, unknown_name
from spanmill.files import digest
from spanmill.parsing import parse
from spanmill.stamps import code_stamp

if TYPE_CHECKING:
    from spanmill.taggers.protocol import Tagger


def family_names() -> list[str]:
    return sorted(path.parent.name for path in Path(__file__).parent.glob("taggers/*/settings.py"))


@dataclass(frozen=True)
class TaggerSpec:
    """A row of params.yaml: a name for a family with its settings."""

    name: str
    family: str
    settings: Any

    @property
    def module(self) -> str:
        return f"spanmill.taggers.{self.family}.tagger"

    def local_inputs(self) -> list[Path]:
        """The files and folders that the settings name, on whose content a model depends."""
        return [Path(name) for name in self.settings.paths() if name and Path(name).exists()]

    def stamp(self) -> dict[str, Any]:
        """All that its models depend on, apart from data and settings."""
        files = [digest(path) for path in self.local_inputs()]
        return code_stamp(self.module) | {"files": files, "programs": self.settings.versions()}

    def require_framework(self) -> None:
        if obstacle := self.settings.obstacle():
            raise SpanmillError(f"{self.name}: {obstacle}")

    def tagger_class(self) -> "type[Tagger]":
        self.require_framework()
        return import_module(self.module).Tagger


def parse_tagger(name: str, row: dict[str, Any], where: str) -> TaggerSpec:
    settings = dict(row)
    family = str(settings.pop("family", ""))
    if family not in family_names():
        raise SpanmillError(f"{where}: {unknown_name('family', family, family_names())}")
    kind = import_module(f"spanmill.taggers.{family}.settings").Settings
    return TaggerSpec(name, family, parse(kind, settings, where))
