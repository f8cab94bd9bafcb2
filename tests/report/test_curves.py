import csv
from dataclasses import replace

import pytest
from scipy.stats import ttest_rel

from spanmill.report.curves import by_corpus, pooled
from spanmill.report.render import write_report
from spanmill.results import CurveResult, Point, StudyResults


def curve(tagger, scores, words=10):
    points = [
        Point(size, seed, (n := int(size.replace("5-shot", "12"))), words * n, n, f1, f1, f1, f1)
        for size, by_seed in scores.items()
        for seed, f1 in enumerate(map(float, by_seed))
    ]
    return CurveResult("news", tagger, tagger.removesuffix("+suggest"), points, None if points else "not run")


CURVES = [
    curve("plain", {"5-shot": [10, 20, 30], "50": [40, 50, 60], "1000": [79, 80, 81]}),
    curve("better", {"0": [33, 33, 33], "5-shot": [30, 15, 45], "50": [51, 62, 73]}),
    curve("plain+suggest", {"50": [40, 50, 60], "400": [70, 70, 70], "800": [89, 90, 91]}, words=20),
    curve("<b>late", {}),
]
RESULTS = StudyResults("few", "Few", 0.05, {}, {}, [], curves=CURVES, baseline="plain")


def test_a_difference_has_the_interval_of_the_paired_t_test():
    gain = by_corpus(RESULTS)[0].gain(CURVES[1], CURVES[0], "50").interval
    assert (gain.low, gain.high) == pytest.approx(ttest_rel([51, 62, 73], [40, 50, 60]).confidence_interval())


def test_the_mean_over_corpora_has_only_the_points_that_all_of_them_have():
    others = [curve("plain", {"50": [60, 60, 90], "200": [70, 70, 70]}), curve("better", {"1000": [9, 9, 9]})]
    both = replace(RESULTS, curves=[*CURVES, *(replace(one, corpus="other") for one in others)])
    (mean,) = pooled(by_corpus(both)).listed
    assert [(mean.tagger, p.size, p.micro_f1) for p in mean.points] == [
        ("plain", "50", f1) for f1 in (50, 55, 75)
    ]
    assert pooled(by_corpus(RESULTS)) is None


def test_a_half_done_study_says_what_its_numbers_show(tmp_path):
    write_report(RESULTS, tmp_path)
    text = (tmp_path / "README.md").read_text()
    for sentence in (
        "With no labels, better scores 33.0.",
        "Not told apart from plain: better.",
        "At 50 sentences, better is highest, at 62.0: 12.0 points over plain (+9.5 to +14.5). Clearly better",
        "reach the 80.0 that 1,000 random sentences (10,000 words) give plain in the round of 800.",
        "that takes 600 sentences and 12,000 words.",
        "late (not run)",
        "figures/curves-news.svg",
    ):
        assert sentence in text
    assert "<b>late" not in (tmp_path / "index.html").read_text() and "no results yet" not in text
    rows = list(csv.DictReader((tmp_path / "curves.csv").read_text().splitlines()))
    assert len(rows) == 27 and (rows[0]["size"], rows[0]["split"], rows[0]["micro_f1"]) == (
        "5-shot",
        "test",
        "10.0000",
    )


def test_one_seed_claims_nothing_and_a_target_may_be_missed(tmp_path):
    curves = [
        curve("plain", {"50": [70]}),
        curve("better", {"50": [90]}),
        curve("plain+suggest", {"10": [5], "30": [60]}),
    ]
    write_report(replace(RESULTS, curves=curves), tmp_path)
    text = (tmp_path / "README.md").read_text()
    assert "do not reach the 70.0" in text and "20.0 points over plain." in text and "Clearly" not in text
