"""The paired bootstrap of micro-F1 on one test split (Efron and Tibshirani, 1993)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from spanmill.errors import SpanmillError
from spanmill.results import Units
from spanmill.spans import Floats

RESAMPLES = 2000
FEWEST_UNITS = 10  # below this, percentile intervals are far too narrow
WEIGHTS_AT_ONCE = 4_000_000  # 16 MB, whatever the size of the test split


@dataclass(frozen=True)
class Interval:
    estimate: float  # on the test split as it is
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Bootstrap:
    """Each tagger's micro-F1, averaged over its seeds, on the test split and on the same resamples of it."""

    observed: dict[str, float]
    resampled: dict[str, Floats]

    def interval(self, tagger: str, *, alpha: float = 0.05) -> Interval:
        return _interval(self.observed[tagger], self.resampled[tagger], alpha)

    def difference(self, first: str, second: str, *, alpha: float = 0.05) -> Interval:
        """The lead of `first` over `second`, in points of micro-F1."""
        lead = self.observed[first] - self.observed[second]
        return _interval(lead, self.resampled[first] - self.resampled[second], alpha)


def bootstrap(
    runs: Mapping[str, Sequence[Units]], *, resamples: int = RESAMPLES, seed: int = 0
) -> Bootstrap | None:
    """Resample one corpus. `runs` holds each tagger's units, seed by seed. None if there are too few."""
    every = [units for seeds in runs.values() for units in seeds]
    _check_same_split(runs, every)
    if not every or len(every[0].gold) < FEWEST_UNITS:
        return None
    # Whole numbers add exactly in float32 up to 16 million, so the result does not depend on the BLAS.
    counts = np.empty((2, len(every), len(every[0].gold)), np.float32)
    for run, units in enumerate(every):
        counts[:, run] = units.correct, np.add(units.gold, units.predicted)
    columns = counts.reshape(2 * len(every), -1).T
    totals = np.concatenate([weights @ columns for weights in _weights(len(columns), resamples, seed)])
    correct, mentions = np.split(totals.T.astype(float), 2)  # each (runs, 1 + resamples)
    by_tagger = np.split(200 * correct / np.maximum(mentions, 1), np.cumsum([len(s) for s in runs.values()]))
    f1 = {tagger: seeds.mean(axis=0) for tagger, seeds in zip(runs, by_tagger) if len(seeds)}
    return Bootstrap({t: float(v[0]) for t, v in f1.items()}, {t: v[1:] for t, v in f1.items()})


def _check_same_split(runs: Mapping[str, Sequence[Units]], every: list[Units]) -> None:
    for tagger, seeds in runs.items():
        if any(units.gold != every[0].gold for units in seeds):
            raise SpanmillError(
                f"the runs of {tagger!r} and {next(iter(runs))!r} were scored on different test data, "
                "so they cannot be paired. Score them again on the same split."
            )


def _weights(n_units: int, resamples: int, seed: int) -> Iterator[Floats]:
    """How often each unit is drawn, as (resamples, units), a batch at a time. First, each unit once."""
    yield np.ones((1, n_units), np.float32)
    random = np.random.default_rng(seed)
    batch = max(1, WEIGHTS_AT_ONCE // n_units)
    for start in range(0, resamples, batch):
        weights = np.empty((min(batch, resamples - start), n_units), np.float32)
        for row in weights:
            row[:] = np.bincount(random.integers(n_units, size=n_units), minlength=n_units)
        yield weights


def _interval(estimate: float, resampled: Floats, alpha: float) -> Interval:
    low, high = np.quantile(resampled, [alpha / 2, 1 - alpha / 2]).tolist()
    return Interval(estimate, low, high)
