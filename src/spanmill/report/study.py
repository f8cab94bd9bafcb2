"""A study's results with the statistics that several sections share, each computed once."""

from collections.abc import Callable
from statistics import fmean, stdev

from spanmill.results import CellResult, StudyResults
from spanmill.scoring.records import Scores
from spanmill.stats import compare
from spanmill.stats.bootstrap import Interval, bootstrap
from spanmill.stats.records import ScoreTable

Measure = Callable[[Scores], float]


def micro(scores: Scores) -> float:
    return scores.micro.f1


def macro(scores: Scores) -> float:
    return scores.macro.f1


METRICS: dict[str, Measure] = {"Micro-F1": micro, "Macro-F1": macro}


def mean(cell: CellResult, measure: Measure) -> float:
    return fmean(measure(seed.scores) for seed in cell.seeds)


def spread(cell: CellResult, measure: Measure) -> float | None:
    """The sample standard deviation over seeds."""
    return stdev(measure(seed.scores) for seed in cell.seeds) if len(cell.seeds) > 1 else None


class Study:
    def __init__(self, results: StudyResults) -> None:
        self.results = results
        self.alpha = results.alpha
        self.level = f"{100 * (1 - results.alpha):g}%"
        self.corpora = list(results.corpora)
        self.taggers = list(results.taggers)
        cells = {(cell.corpus, cell.tagger): cell for cell in results.cells}
        # By corpus and then tagger, in the study's order. `done` has only the cells that have a result.
        self.listed = {c: {t: cells[c, t] for t in self.taggers if (c, t) in cells} for c in self.corpora}
        done = {c: {t: cell for t, cell in row.items() if cell.seeds} for c, row in self.listed.items()}
        self.done = {corpus: row for corpus, row in done.items() if row}
        self.finished = [cell for row in self.done.values() for cell in row.values()]
        self.comparisons = {name: compare(self._table(m), alpha=self.alpha) for name, m in METRICS.items()}
        self._bootstraps = {
            corpus: bootstrap({tagger: [seed.units for seed in cell.seeds] for tagger, cell in row.items()})
            for corpus, row in self.done.items()
        }

    def _table(self, measure: Measure) -> ScoreTable:
        return {
            corpus: {tagger: mean(cell, measure) if cell.seeds else None for tagger, cell in row.items()}
            for corpus, row in self.listed.items()
        }

    def average(self, tagger: str, corpora: list[str], measure: Measure = micro) -> float:
        return fmean(mean(self.done[corpus][tagger], measure) for corpus in corpora)

    def standings(self, corpus: str) -> list[str]:
        """The taggers that have a result, best micro-F1 first."""
        row = self.done.get(corpus, {})
        return sorted(row, key=lambda tagger: -mean(row[tagger], micro))

    def leaders(self, corpus: str, measure: Measure = micro) -> list[str]:
        """The taggers that share the top score. A tagger that has no rival leads nothing."""
        scores = {t: round(mean(cell, measure), 10) for t, cell in self.done.get(corpus, {}).items()}
        return [t for t, score in scores.items() if len(scores) > 1 and score == max(scores.values())]

    def interval(self, corpus: str, tagger: str) -> Interval | None:
        draws = self._bootstraps[corpus]
        return draws.interval(tagger, alpha=self.alpha) if draws else None

    def clear_leader(self, corpus: str) -> str | None:
        """The tagger, if any, whose lead over every other has an interval above zero."""
        leads = self.leads(corpus).values()
        return self.standings(corpus)[0] if leads and all(lead.low > 0 for lead in leads) else None

    def leads(self, corpus: str) -> dict[str, Interval]:
        """The lead of the first in the standings over each of the others. Empty if the split is too small."""
        draws = self._bootstraps[corpus]
        first, *others = self.standings(corpus)
        return {other: draws.difference(first, other, alpha=self.alpha) for other in others} if draws else {}
