"""LIBLINEAR separates each tag from the rest. The best legal path has the largest sum of margins."""

from typing import Any, Self

from spanmill.classical.linear import LinearTagger
from spanmill.runs import Run
from spanmill.tables import Examples
from spanmill.taggers.svm.settings import Settings

SHARPNESS = 3  # with it, the softmax of the margins fits CoNLL-2003's validation tags best


class Tagger(LinearTagger):
    name = "svm"

    @classmethod
    def train(cls, settings: Settings, train: Examples, validation: Examples, run: Run) -> Self:
        return cls.from_classifier(solver(settings, run.seed), train, settings.scheme, SHARPNESS)


def solver(settings: Settings, seed: int) -> Any:
    from sklearn.svm import LinearSVC  # slow to import, and tagging does without it

    # The tolerance is LIBLINEAR's own default; scikit-learn's is 1e-4.
    return LinearSVC(C=settings.cost, dual=True, tol=0.1, random_state=seed % 2**32)
