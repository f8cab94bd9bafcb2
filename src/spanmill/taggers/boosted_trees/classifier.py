"""One of the two stages: LightGBM's trees on the shares of a case's features."""

from dataclasses import dataclass
from typing import Any, Self

import lightgbm
import numpy as np

from spanmill.classical.storage import Parts
from spanmill.runs import Run
from spanmill.spans import Floats, Ints
from spanmill.taggers.boosted_trees.settings import Settings
from spanmill.taggers.boosted_trees.shares import Shares

_CASES_AT_ONCE = 4096
_TRAINING = {
    "objective": "multiclass",
    "feature_fraction": 0.3,
    "lambda_l2": 1,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,  # or LightGBM chooses by timing both ways
    "verbosity": -1,
}
# Most words are plainly no name after a few rounds. A case stops by itself once one class is this far ahead.
_SHORTCUT: dict[str, Any] = {
    "pred_early_stop": True,
    "pred_early_stop_freq": 5,
    "pred_early_stop_margin": 6.0,
}


@dataclass(frozen=True, eq=False)
class Classifier:
    names: tuple[str, ...]  # of the classes
    shares: Shares
    trees: lightgbm.Booster | None  # none where there is no choice to make
    threads: int

    @classmethod
    def fit(cls, features: Ints, classes: Ints, names: tuple[str, ...], settings: Settings, run: Run) -> Self:
        shares, columns = Shares.fit(features, classes, len(names))
        parameters = _TRAINING | {
            "num_class": len(names),
            "num_leaves": settings.leaves,
            "learning_rate": settings.learning_rate,
            "seed": run.seed % 2**31,
            "num_threads": run.threads,
        }
        cases = lightgbm.Dataset(columns, classes)
        trees = lightgbm.train(parameters, cases, settings.rounds) if len(names) > 1 else None
        return cls(names, shares, trees, run.threads)

    def scores(self, features: Ints) -> Floats:
        """(case, class), whose softmax is the probability."""
        scores = np.zeros((len(features), max(1, len(self.names))))
        if self.trees:
            for first in range(0, len(features), _CASES_AT_ONCE):
                part = slice(first, first + _CASES_AT_ONCE)
                columns = self.shares.columns(features[part])
                scores[part] = self.trees.predict(
                    columns, raw_score=True, num_threads=self.threads, **_SHORTCUT
                )
        return scores

    def arrays(self, stage: str) -> Parts:
        return {f"{stage}.row_of": self.shares.row_of, f"{stage}.table": self.shares.table}

    def strings(self, stage: str) -> Parts:
        return {f"{stage}.names": self.names, f"{stage}.trees": self.trees and self.trees.model_to_string()}

    @classmethod
    def from_parts(cls, parts: Parts, stage: str, threads: int) -> Self:
        names, row_of, table, text = (
            parts[f"{stage}.{part}"] for part in ("names", "row_of", "table", "trees")
        )
        return cls(tuple(names), Shares(row_of, table), text and lightgbm.Booster(model_str=text), threads)
