"""The whole of params.yaml."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from annotated_types import Ge, Interval, MinLen

from spanmill.catalog import TaggerSpec, family_names, parse_tagger
from spanmill.corpora.entry import CorpusEntry
from spanmill.errors import SpanmillError, unknown_name
from spanmill.params.curves import Curve, TransferCurve
from spanmill.params.sections import Archive, Cell, Ensemble, Name, Transfer


@dataclass(frozen=True, kw_only=True)
class Published:
    f1: Annotated[float, Interval(ge=0, le=100)]  # micro, on the test split
    source: str


@dataclass(frozen=True, kw_only=True)
class Study:
    name: Name
    title: str
    alpha: Annotated[float, Interval(gt=0, lt=1)] = 0.05
    published: dict[str, dict[str, Published]] = field(default_factory=dict)  # by corpus and tagger
    left_out: dict[str, str] = field(default_factory=dict)  # by tagger, why it has no cell on some corpora
    baseline: str | None = None  # the tagger whose learning curve the others are compared with
    curve_split: Literal["test", "validation"] = "test"  # where curves are scored


@dataclass(frozen=True, kw_only=True)
class Training:
    seeds: Annotated[list[Annotated[int, Interval(ge=0, lt=2**32)]], MinLen(1)]
    threads: Annotated[int, Ge(1)]

    def __post_init__(self) -> None:
        if len(set(self.seeds)) < len(self.seeds):
            raise ValueError("a seed is listed twice.")


@dataclass(frozen=True, kw_only=True)
class Params:
    study: Study
    training: Training
    corpora: dict[Name, CorpusEntry]
    taggers: dict[Name, dict[str, Any]]
    cells: dict[Name, Cell]
    transfers: dict[Name, Transfer] = field(default_factory=dict)
    ensembles: dict[Name, Ensemble] = field(default_factory=dict)
    curves: dict[Name, Curve] = field(default_factory=dict)
    transfer_curves: dict[Name, TransferCurve] = field(default_factory=dict)
    archives: dict[Name, Archive] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not (self.cells or self.curves):
            raise ValueError("cells: the study has nothing to run. List a cell or a curve.")
        if twice := sorted(self.curves.keys() & self.transfer_curves.keys()):
            raise ValueError(f"transfer_curves: {twice[0]} names a curve already. Choose another name.")

    @property
    def all_curves(self) -> dict[str, Curve]:
        return {**self.curves, **self.transfer_curves}

    def tagger(self, name: str, overrides: dict[str, Any] | None = None) -> TaggerSpec:
        return parse_tagger(name, self.row(name, overrides or {}), f"taggers.{name}")

    def row(self, name: str, overrides: dict[str, Any]) -> dict[str, Any]:
        if name not in self.taggers:
            if name in family_names():
                raise SpanmillError(f"{name} is a family. Add a row with `family: {name}` to params.yaml.")
            raise SpanmillError(unknown_name("tagger", name, self.taggers))
        row = dict(self.taggers[name])
        if overrides.keys() & {"encoder", "model"}:  # a row's revision means nothing for other weights
            row.pop("revision", None)
        if isinstance(row.get("grid"), dict):  # a setting that is given is not searched
            row["grid"] = {key: values for key, values in row["grid"].items() if key not in overrides}
        return row | overrides
