"""Multinomial logistic regression. A token's normaliser is the same on every path, so tagging omits it."""

import warnings
from typing import Any, Self

from spanmill.classical.linear import LinearTagger
from spanmill.runs import Run
from spanmill.tables import Examples
from spanmill.taggers.maxent.settings import Settings


class Tagger(LinearTagger):
    name = "maxent"

    @classmethod
    def train(cls, settings: Settings, train: Examples, validation: Examples, run: Run) -> Self:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The max_iter was reached")  # as `epochs` intends
            return cls.from_classifier(solver(settings, run.seed), train, settings.scheme)


def solver(settings: Settings, seed: int) -> Any:
    from sklearn.linear_model import LogisticRegression  # slow to import, and tagging does without it

    # L-BFGS would hold twenty more copies of the weights.
    return LogisticRegression(
        C=settings.cost, solver="saga", max_iter=settings.epochs, random_state=seed % 2**32
    )
