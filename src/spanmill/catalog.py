"""Finds the families of taggers by name, and imports a framework only when it is needed."""

from dataclasses import asdict, dataclass, field, replace
from importlib import import_module
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from annotated_types import MinLen

from spanmill.errors import SpanmillError, unknown_name
from spanmill.files import digest
from spanmill.parsing import parse
from spanmill.stamps import code_stamp

if TYPE_CHECKING:
    from spanmill.taggers.protocol import Tagger

_Grid = dict[str, Annotated[list[Any], MinLen(1)]]
# Named by string, as families are, so that they are in the stamps of only those rows that use them.
RECIPES, _RECIPE_SETTINGS = "spanmill.lowresource.recipes", "spanmill.lowresource.settings"
DOCUMENTS = "spanmill.api.documents"
_RECIPE_KEYS = ("augment", "self_training", "co_training")
NO_USE_FOR_TEXT = "it would not use unlabelled text. Leave that out, or add `--set self_training={}`."


def family_names() -> list[str]:
    return sorted(path.parent.name for path in Path(__file__).parent.glob("taggers/*/settings.py"))


@dataclass(frozen=True)
class TaggerSpec:
    """A row of params.yaml: a name for a family with its settings."""

    name: str
    family: str
    settings: Any
    grid: dict[str, list[Any]] = field(default_factory=dict)  # values to try, by setting
    label_map: dict[str, str] = field(default_factory=dict)  # from a ready-made model's types to a corpus's
    points: tuple[tuple[dict[str, Any], "TaggerSpec"], ...] = ()  # of the grid: what it sets, and the tagger
    recipe: Any = None  # a `lowresource.settings.Recipe`, which makes more rows to train on
    helpers: dict[str, "TaggerSpec"] = field(default_factory=dict)  # the other models of its recipe
    unlabelled: list[str] = field(default_factory=list)  # paths of documents

    def changed(self, settings: dict[str, Any], where: str = "") -> "TaggerSpec":
        """With these settings, and no grid."""
        changed = parse(type(self.settings), asdict(self.settings) | settings, where or self.name)
        return replace(self, settings=changed, grid={}, points=())

    def __str__(self) -> str:
        return f"{self.settings}, with {self.recipe}" if self.recipe else str(self.settings)

    @property
    def module(self) -> str:
        return f"spanmill.taggers.{self.family}.tagger"

    def paths(self) -> list[str]:
        names = [name for part in self._parts() for name in part.paths() if name]
        return list(dict.fromkeys(names + self.unlabelled))

    def local_inputs(self) -> list[Path]:
        """The files and folders that the settings name, on whose content a model depends."""
        return [Path(name) for name in self.paths() if Path(name).exists()]

    def stamp(self) -> dict[str, Any]:
        """All that its models depend on, apart from data and settings."""
        files = [digest(path) for path in self.local_inputs()]
        stamp = code_stamp(self.module) | {"files": files, "programs": self.settings.versions()}
        helpers = {key: helper.stamp() for key, helper in self.helpers.items()}
        uses = {RECIPES: self.recipe, DOCUMENTS: self.unlabelled}
        return stamp | helpers | {module: code_stamp(module) for module, used in uses.items() if used}

    def reads_unlabelled(self) -> bool:
        return any(part.reads_unlabelled() for part in self._parts())

    def obstacle(self) -> str | None:
        return next(filter(None, (part.obstacle() for part in self._parts())), None)

    def require_framework(self) -> None:
        self._refuse(self.obstacle())

    def tagger_class(self) -> "type[Tagger]":
        self._refuse(self.settings.loading_obstacle())
        return import_module(self.module).Tagger

    def _refuse(self, obstacle: str | None) -> None:
        if obstacle:
            raise SpanmillError(f"{self.name}: {obstacle}")

    def _parts(self) -> list[Any]:
        """Each has `paths`, `obstacle` and `reads_unlabelled`."""
        return [*self._variants(), *filter(None, [self.recipe]), *self.helpers.values()]

    def _variants(self) -> list[Any]:
        """The grid's settings. Those that differ only in numbers need the same things, and count once."""
        distinct = {
            repr([value for value in changes.values() if type(value) not in (int, float)]): point.settings
            for changes, point in self.points
        }
        return list(distinct.values()) or [self.settings]


def parse_tagger(name: str, row: dict[str, Any], where: str) -> TaggerSpec:
    settings = dict(row)
    family = str(settings.pop("family", ""))
    if family not in family_names():
        raise SpanmillError(f"{where}: {unknown_name('family', family, family_names())}")
    kind = import_module(f"spanmill.taggers.{family}.settings").Settings
    grid = parse(_Grid, settings.pop("grid", None) or {}, f"{where}.grid")
    label_map = parse(dict[str, str], settings.pop("labels", None) or {}, f"{where}.labels")
    recipe = {key: value for key in _RECIPE_KEYS if (value := settings.pop(key, None)) is not None}
    given = settings.pop("unlabelled", None) or []
    paths = parse(list[str], [given] if isinstance(given, str) else given, f"{where}.unlabelled")
    spec = TaggerSpec(name, family, parse(kind, settings, where), grid, label_map)
    if recipe:
        spec = import_module(_RECIPE_SETTINGS).with_recipe(spec, recipe, where)
    spec = replace(spec, unlabelled=paths)
    _check(spec, where)
    changes = [dict(zip(grid, values)) for values in product(*grid.values())] if grid else []
    return replace(spec, points=tuple((point, spec.changed(point, f"{where}.grid")) for point in changes))


def _check(spec: TaggerSpec, where: str) -> None:
    if spec.label_map and not spec.settings.is_ready_made():
        raise SpanmillError(
            f"{where}: only a ready-made model takes `labels`. List this one under `transfers`."
        )
    if remote := [path for path in spec.unlabelled if "://" in path or path.startswith(("~", "hf:"))]:
        raise SpanmillError(f"{where}: a row takes local paths in full. Give {remote[0]} to --unlabelled.")
    if spec.unlabelled and not spec.reads_unlabelled():
        raise SpanmillError(f"{where}: {NO_USE_FOR_TEXT}")
