"""Turns features into numbers that trees can split on: the share of each class among a feature's cases.

A tree has a few leaves, and there are half a million features. With shares, one split covers every word that
is mostly a name.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from spanmill.spans import Floats, Ints

_FOLDS = 10


@dataclass(frozen=True, eq=False)
class Shares:
    row_of: Ints  # by feature; row 0 is for those never seen
    table: Floats  # (row, class)

    @classmethod
    def fit(cls, features: Ints, classes: Ints, n_classes: int) -> tuple[Self, Floats]:
        """Also gives the columns to learn from. `features` is (case, template).

        A case's shares come from the other parts of the data, so that the trees meet unknown words, and never
        a case's own answer. The parts are runs of cases, because a document repeats its names.
        """
        row_of = np.zeros(features.max(initial=0) + 2, np.int32)
        row_of[features] = 1
        row_of *= row_of.cumsum(dtype=np.int32)
        rows, shape = row_of[features], (row_of.max() + 1, n_classes)
        prior = np.bincount(classes, minlength=n_classes) / max(1, len(classes))
        total = _count(rows, classes, shape)
        columns = np.empty((*rows.shape, n_classes), np.float32)
        for part in np.array_split(np.arange(len(rows)), _FOLDS):
            others = total - _count(rows[part], classes[part], shape)
            columns[part] = _smoothed(others, prior)[rows[part]]
        return cls(row_of, _smoothed(total, prior)), _flat(columns)

    def columns(self, features: Ints) -> Floats:
        """(case, template and class)."""
        return _flat(self.table.take(self.row_of.take(features, mode="clip"), axis=0))


def _count(rows: Ints, classes: Ints, shape: tuple[int, int]) -> Ints:
    cells = rows.astype(np.int64) * shape[1] + classes[:, None]
    return np.bincount(cells.ravel(), minlength=shape[0] * shape[1]).reshape(shape)


def _smoothed(counts: Ints, prior: Floats) -> Floats:
    return ((counts + prior) / (counts.sum(axis=1, keepdims=True) + 1)).astype(np.float32)


def _flat(columns: Floats) -> Floats:
    cases, templates, classes = columns.shape
    return columns.reshape(cases, templates * classes)
