"""The use of a budget, on a clock that only training moves."""

import numpy as np
import pytest

from spanmill import SpanmillError
from spanmill.models.manifest import Mentions
from spanmill.results import Units
from spanmill.selection.advice import advice, candidates_of, curves_of, forecast, recommended
from spanmill.selection.race import Race
from spanmill.selection.records import Fit, Point
from spanmill.stats.bootstrap import Interval


class Bench:
    """Each tagger is given as the seconds of a fold, its F1 and its words a second."""

    folds, words, training_words = list(range(5)), 50_000, 40_000

    def __init__(self, groups=200, **taggers):
        self.groups, self.taggers, self.now, self.tried = groups, taggers, 0.0, set()

    def fit(self, tagger, fold, words=None, *, timed=False):
        self.tried.add(tagger)
        if not self.taggers[tagger]:
            raise SpanmillError("it cannot be downloaded.")
        seconds, f1, speed = self.taggers[tagger]
        share = (words or self.training_words) / self.training_words
        self.now += (seconds := seconds * share)
        random = np.random.default_rng([fold, f1])
        correct = random.permutation(2 * self.groups) < 2 * self.groups * f1 / 100 * share**0.1
        units = Units([2] * self.groups, [2] * self.groups, correct.reshape(-1, 2).sum(axis=1).tolist())
        types = {"X": Mentions(2 * self.groups, 2 * self.groups, int(correct.sum()))}
        return Fit(
            round(2400 * share), round(40_000 * share), seconds, units, types, speed if timed else None
        )

    def race(self, budget, cheapest_first=True):
        race = Race(self, 0, budget, lambda: self.now)
        race.run(list(self.taggers), cheapest_first=cheapest_first)
        return race


def folds(race):
    return {tagger: len(fits) for tagger, fits in race.fits.items()}


@pytest.mark.parametrize("budget", [60, 200, 400, 900, 1500, 5000])
def test_the_budget_holds_with_the_winners_training(budget):
    bench = Bench(crf=(4, 78, 5e5), small=(45, 86, 2e4), large=(180, 91, 3e3))
    winner = recommended(candidates_of(bench.race(budget), 1)).tagger
    assert bench.now + 1.25 * bench.taggers[winner][0] <= budget
    assert winner == ("crf" if budget < 200 else "small" if budget < 900 else "large")


def test_the_forecast_allows_for_the_last_models_further_data():
    folds = Interval(80, 78, 82)
    assert forecast(folds, [Point(640, 70), Point(800, 72)]) == Interval(81, 78, 84)  # a quarter more gave 2
    assert forecast(folds, [Point(200, 75), Point(800, 72)]) == forecast(folds, [Point(800, 72)]) == folds


def test_time_goes_first_to_those_that_may_win():
    assert folds(Bench(weak=(50, 60, 1), strong=(50, 90, 1)).race(470)) == {"weak": 2, "strong": 5}


def test_a_costlier_tagger_is_not_started_after_one_that_did_not_fit():
    bench = Bench(crf=(4, 78, 1), large=(900, 91, 1), larger=(2000, 92, 1))
    race = bench.race(300)
    assert folds(race) == {"crf": 5} and bench.tried == {"crf", "large"}
    assert "--budget" in race.left_out["large"] and "larger" in race.left_out
    assert "A larger --budget may pay: large" in " ".join(advice(candidates_of(race, 1), curves_of(race)))


def test_a_users_own_order_is_not_taken_for_one_by_cost():
    race = Bench(large=(900, 91, 1), absent=None, crf=(4, 78, 1)).race(300, cheapest_first=False)
    assert folds(race) == {"crf": 5} and race.left_out["absent"] == "it cannot be downloaded."


def test_a_tiny_budget_gets_an_answer_unless_that_would_take_long():
    assert folds(Bench(crf=(4, 78, 1), small=(45, 86, 1)).race(1)) == {"crf": 1}
    with pytest.raises(SpanmillError, match=r"crf: it needs --budget \d+m"):
        (bench := Bench(crf=(4000, 78, 1))).race(60)
    assert bench.now < 400


@pytest.mark.parametrize(
    ("groups", "f1", "speed", "winner", "words"),
    [
        (100, 80, 1e5, "large", "100 times as fast as large, but measurably worse"),
        (200, 89, 1e5, "cheap", "and not measurably worse:"),
        (10, 85, 1e5, "large", "not measurably worse, though it may well be"),
        (200, 89, 1.2e3, "large", "More labels are likely to help: from 600 to 2,400 sentences"),
    ],
)
def test_a_cheaper_tagger_wins_only_if_it_is_close(groups, f1, speed, winner, words):
    race = Bench(groups, cheap=(1, f1, speed), large=(1, 90, 1e3)).race(900)
    candidates = candidates_of(race, 3_600_000)
    assert candidates[0].tagger == "large" and candidates[0].hours == 1
    said = " ".join(advice(candidates, curves_of(race)))
    assert said.startswith(f"Use {winner}.") and words in said
