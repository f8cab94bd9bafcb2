"""Reads params.yaml, and checks that what its sections name is there."""

from pathlib import Path
from typing import Any

from spanmill.corpora.declaration import corpus_names
from spanmill.errors import SpanmillError, unknown_name
from spanmill.params.curves import Curve, TransferCurve
from spanmill.params.sections import ENSEMBLES, Cell, Ensemble, Transfer
from spanmill.params.study import Params
from spanmill.parsing import parse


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
    if params.ensembles and ENSEMBLES in params.corpora:
        raise SpanmillError(
            f"corpora: the folder models/{ENSEMBLES} is taken. Give this corpus another name."
        )
    run = _checked(params, "cells", "transfers", "ensembles")
    for corpus, figures in params.study.published.items():
        if absent := [tagger for tagger in figures if (corpus, tagger) not in run]:
            raise SpanmillError(f"published: the study does not run {absent[0]} on {corpus}. Remove it.")
    columns = sorted({column for _, column in run})
    if absent := [tagger for tagger in params.study.left_out if tagger not in columns]:
        raise SpanmillError(f"left_out: {unknown_name('tagger', absent[0], columns)}")
    drawn = [column for _, column in _checked(params, "curves", "transfer_curves") if "+" not in column]
    if (baseline := params.study.baseline) is not None and baseline not in drawn:
        raise SpanmillError(f"baseline: {unknown_name('curve', baseline, sorted(set(drawn)))}")


def _checked(params: Params, *sections: str) -> dict[tuple[str, str], str]:
    """Where each corpus and column of these sections is listed."""
    first_place: dict[tuple[str, str], str] = {}
    for section in sections:
        for name, cell in getattr(params, section).items():
            place = f"{section}.{name}"
            if cause := _fault(cell, params) or (isinstance(cell, Curve) and _curve_fault(cell, params)):
                raise SpanmillError(f"{place}: {cause}")
            if (first := first_place.setdefault((cell.corpus, cell.column), place)) != place:
                raise SpanmillError(f"{place}: the same as {first}. Remove one.")
    return first_place


def _fault(cell: Cell, params: Params) -> str | None:
    if cell.corpus not in params.corpora:
        return f"{unknown_name('corpus', cell.corpus, params.corpora)} It must be listed under `corpora`."
    if isinstance(cell, Ensemble) and cell.tagger in params.taggers:
        return f"{cell.tagger} is the name of a tagger already. Choose another."
    if isinstance(cell, Transfer | Ensemble):
        absent = next((c for c in cell.cells() if c not in params.cells.values()), None)
        return f"it needs {absent.tagger} on {absent.corpus}, which the study lacks." if absent else None
    return None if cell.tagger in params.taggers else unknown_name("tagger", cell.tagger, params.taggers)


def _curve_fault(curve: Curve, params: Params) -> str | None:
    spec = params.tagger(curve.tagger)
    if spec.grid:
        return f"a curve has no validation data to search a grid by. Give {curve.tagger} single values."
    if spec.unlabelled:
        return f"a curve takes its unlabelled text from train. Remove `unlabelled` from {curve.tagger}."
    if 0 in curve.sizes and spec.settings.needs_labels():
        return f"{curve.tagger} learns from labelled sentences. Remove the size 0."
    if not isinstance(curve, TransferCurve):
        return None
    if (cell := curve.start_from) not in params.cells.values():
        return f"it needs {cell.tagger} on {cell.corpus}, which the study lacks."
    if not hasattr(spec.settings, "start_from") or params.tagger(cell.tagger).family != "transformer":
        return "only a `transformer` or `fewshot` row can start from a model, which must be a `transformer`."
    return None
