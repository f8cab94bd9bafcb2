"""The short form of a study, as in studies/."""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

from spanmill.errors import SpanmillError, unknown_name
from spanmill.params import Curve, Params, TransferCurve
from spanmill.parsing import parse

Rows = dict[str, dict[str, Any]]


@dataclass(frozen=True, kw_only=True)
class Only:
    """Taggers and ensembles that run on only some of the corpora."""

    taggers: list[str]
    corpora: list[str]
    why: str


@dataclass(frozen=True, kw_only=True)
class Preset:
    """A file in studies/: every tagger on every corpus. It builds on the params.yaml beside studies/."""

    title: str
    corpora: list[str]
    taggers: list[str] = field(default_factory=list)
    only: list[Only] = field(default_factory=list)
    alpha: float | None = None
    training: dict[str, Any] = field(default_factory=dict)
    entries: Rows = field(default_factory=dict)  # changes to corpora's entries
    settings: Rows = field(default_factory=dict)  # changes to taggers' rows; a new name is `like` another
    transfers: Rows = field(default_factory=dict)  # by corpus to test on, of every tagger
    ensembles: Rows = field(default_factory=dict)  # by name, on every corpus
    published: Rows = field(default_factory=dict)  # papers' figures, by corpus and tagger
    curves: list[dict[str, Any]] = field(default_factory=list)  # each on every corpus, or on its `corpora`
    baseline: str | None = None
    curve_split: str | None = None

    def expand(self, name: str, base: Params, content: dict[str, Any]) -> dict[str, Any]:
        """The params.yaml of this study. `content` is that of `base`."""
        curves = self._curves()
        starts = [curve["start_from"] for curve in curves.values() if "start_from" in curve]
        rows = [*curves.values(), *starts]
        corpora = dict.fromkeys([*self.corpora, *self.transfers, *(row["corpus"] for row in rows)])
        taggers = dict.fromkeys([*self.taggers, *(row["tagger"] for row in rows)])
        _require_listed("tagger", self.settings, taggers)
        _require_listed("corpus", self.entries, corpora)
        for only in self.only:
            _require_listed("tagger", only.taggers, [*self.taggers, *self.ensembles])
            _require_listed("corpus", only.corpora, self.corpora)
        study = {"name": name, "title": self.title, "alpha": self.alpha or base.study.alpha}
        optional = {
            "published": self.published,
            "baseline": self.baseline,
            "curve_split": self.curve_split,
            "left_out": {tagger: only.why for only in self.only for tagger in only.taggers},
        }
        expanded = {
            "study": study | {key: value for key, value in optional.items() if value},
            "training": content["training"] | self.training,
            "corpora": {c: content["corpora"].get(c, {}) | self.entries.get(c, {}) for c in corpora},
            "taggers": {tagger: self._row(tagger, base) for tagger in taggers},
            "cells": self._cells() | {f"{cell['corpus']}-{cell['tagger']}": cell for cell in starts},
            "transfers": _named((c, t, row) for t in self.taggers for c, row in self.transfers.items()),
            "ensembles": self._ensembles(),
            "curves": {key: curve for key, curve in curves.items() if "start_from" not in curve},
            "transfer_curves": {key: curve for key, curve in curves.items() if "start_from" in curve},
        }
        return json.loads(json.dumps(expanded))  # YAML would write what is shared as an anchor

    def _cells(self) -> Rows:
        """Tagger by tagger, which is the order that they run in."""
        return _named((c, t, {}) for t in self.taggers for c in self._corpora_of(t))

    def _ensembles(self) -> Rows:
        return _named((c, name, row) for name, row in self.ensembles.items() for c in self._corpora_of(name))

    def _corpora_of(self, tagger: str) -> list[str]:
        return next((only.corpora for only in self.only if tagger in only.taggers), self.corpora)

    def _curves(self) -> Rows:
        curves: Rows = {}
        for number, given in enumerate(self.curves):
            row, where = dict(given), f"curves.{number}"
            for corpus in parse(list[str], row.pop("corpora", self.corpora), f"{where}.corpora"):
                curve = parse(
                    TransferCurve if "start_from" in row else Curve, row | {"corpus": corpus}, where
                )
                if (key := f"{corpus}-{curve.column}".replace("@", "-from-").replace("+", "-")) in curves:
                    raise SpanmillError(f"{where}: {curve.column} on {corpus} is listed twice. Remove one.")
                curves[key] = {"corpus": corpus} | row
        return curves

    def _row(self, tagger: str, base: Params) -> dict[str, Any]:
        changes = dict(self.settings.get(tagger, {}))
        return base.row(changes.pop("like", tagger), changes)


def _require_listed(kind: str, names: Iterable[str], listed: Collection[str]) -> None:
    if unlisted := sorted(set(names) - set(listed)):
        raise SpanmillError(unknown_name(kind, unlisted[0], listed))


def _named(rows: Iterable[tuple[str, str, dict[str, Any]]]) -> Rows:
    return {
        f"{corpus}-{tagger}": {"corpus": corpus, "tagger": tagger} | rest for corpus, tagger, rest in rows
    }
