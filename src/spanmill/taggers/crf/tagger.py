"""CRFsuite learns the weights. Tagging applies them as one sparse product, which gives its tags faster."""

from typing import Self

from spanmill.classical.crfsuite import learn
from spanmill.classical.linear import LinearTagger
from spanmill.runs import Run
from spanmill.tables import Examples
from spanmill.taggers.crf.settings import Settings


class Tagger(LinearTagger):
    name = "crf"

    @classmethod
    def train(cls, settings: Settings, train: Examples, validation: Examples, run: Run) -> Self:
        return cls.pruned(*learn(settings, train, train.bounds))
