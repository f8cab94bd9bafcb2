"""Finds the families of taggers by name, and imports a framework only when it is needed."""

from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spanmill.errors import SpanmillError, unknown_name
from spanmill.parsing import parse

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

    @property
    def uses_gpu(self) -> bool:
        return bool(self._declared("USES_GPU"))

    def local_inputs(self) -> list[Path]:
        """The files and folders that the settings name, on whose content a model depends."""
        names = (getattr(self.settings, key) for key in self._declared("PATH_SETTINGS"))
        return [Path(name) for name in names if name and Path(name).exists()]

    def tagger_class(self) -> "type[Tagger]":
        if obstacle := self.obstacle():
            raise SpanmillError(f"{self.name}: {obstacle}")
        return import_module(self.module).Tagger

    def obstacle(self) -> str | None:
        """What must be installed before this tagger can run."""
        absent = [package for module, package in self._declared("NEEDS").items() if not find_spec(module)]
        return f"run `pip install {' '.join(absent)}` first." if absent else None

    def _declared(self, constant: str) -> Any:
        return getattr(import_module(f"spanmill.taggers.{self.family}.settings"), constant)


def parse_tagger(name: str, row: dict[str, Any], where: str) -> TaggerSpec:
    settings = dict(row)
    family = str(settings.pop("family", ""))
    if family not in family_names():
        raise SpanmillError(f"{where}: {unknown_name('family', family, family_names())}")
    kind = import_module(f"spanmill.taggers.{family}.settings").Settings
    return TaggerSpec(name, family, parse(kind, settings, where))
