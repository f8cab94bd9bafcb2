from importlib.resources import files
from itertools import combinations, permutations, product

import numpy as np
import pytest
import scikit_posthocs
from scipy import stats

import spanmill
from spanmill.errors import SpanmillError
from spanmill.stats import compare
from spanmill.stats.wilcoxon import holm, signed_rank_p
from spanmill.stats.words import findings

SURVEY = files("spanmill.report") / "survey.csv"


def table(rows):
    return {f"corpus{index}": dict(zip("ABCDEFGHIJKL", row)) for index, row in enumerate(rows)}


def noisy(seed, n_corpora, n_systems):
    """Whole numbers, so that many scores tie."""
    return np.random.default_rng(seed).integers(0, 6, (n_corpora, n_systems)) - np.arange(n_systems)


def test_it_is_the_public_function():
    assert spanmill.compare is compare


def test_the_surveys_figures_come_back():
    result = compare(SURVEY, alpha=0.1, missing="zero")
    assert f"{result.friedman.p:.2e}" == "4.32e-10"
    assert result.critical_difference == pytest.approx(4.417, abs=5e-4)
    assert len(result.separated_by_nemenyi) == 15
    assert all(pair.holm_p is None for pair in result.pairs)  # 55 * 2 / 2**10 exceeds 0.1


def test_wilcoxon_sees_a_clean_sweep_that_nemenyi_calls_a_tie():
    result = compare(SURVEY, alpha=0.1)
    assert (result.left_out_systems, result.left_out_corpora) == (["opennlp"], [])
    assert ("flair", "distilbert-cased") in result.separated_by_wilcoxon
    assert ("flair", "distilbert-cased") not in result.separated_by_nemenyi


def test_one_order_on_ten_corpora():
    result = compare(table([(3, 2, 1)] * 10))
    assert result.mean_ranks == {"A": 1, "B": 2, "C": 3}
    assert result.wins == {"A": 10, "B": 0, "C": 0}
    assert result.critical_difference == pytest.approx(1.048, abs=5e-4)
    assert result.cliques == [["A", "B"], ["B", "C"]]
    assert result.separated_by_nemenyi == [("A", "C")]
    assert result.separated_by_wilcoxon == [("A", "B"), ("A", "C"), ("B", "C")]


@pytest.mark.parametrize("seed", range(5))
def test_friedman_and_nemenyi_agree_with_other_libraries(seed):
    scores = noisy(seed, 14, 6)
    result, expected = compare(table(scores)), stats.friedmanchisquare(*scores.T)
    assert (result.friedman.statistic, result.friedman.p) == pytest.approx(tuple(expected))
    p = scikit_posthocs.posthoc_nemenyi_friedman(scores).to_numpy()
    separated = {frozenset(("ABCDEF"[i], "ABCDEF"[j])) for i, j in zip(*np.nonzero(p < 0.05))}
    assert separated
    assert set(map(frozenset, result.separated_by_nemenyi)) == separated


@pytest.mark.parametrize("seed", range(3))
def test_wilcoxon_and_holm_agree_with_scikit_posthocs(seed):
    scores = np.random.default_rng(seed).normal(np.arange(4) * -0.6, size=(15, 4))
    expected = scikit_posthocs.posthoc_wilcoxon(scores.T.tolist(), p_adjust="holm").to_numpy()
    for pair in compare(table(scores)).pairs:
        assert pair.holm_p == pytest.approx(expected["ABCD".index(pair.first), "ABCD".index(pair.second)])


@pytest.mark.parametrize("n_corpora", [8, 9, 60])
def test_wilcoxon_with_ties_and_zeros_agrees_with_scipy(n_corpora):
    differences = np.random.default_rng(n_corpora).integers(-2, 5, n_corpora).astype(float)
    assert signed_rank_p(differences) == pytest.approx(stats.wilcoxon(differences).pvalue)


def test_holm_never_falls_and_stops_at_one():
    assert holm([0.04, 0.01, 0.011, 0.9]) == pytest.approx([0.08, 0.04, 0.04, 0.9])
    assert holm([0.6, 0.7]) == [1, 1]


@pytest.mark.parametrize(("n_corpora", "p"), [(3, 1 / 36), (5, 1 / 1296)])
def test_few_corpora_get_an_exact_p(n_corpora, p):
    result = compare(table([(3, 2, 1)] * n_corpora))
    assert (result.friedman.method, result.friedman.p) == ("exact", pytest.approx(p))
    assert result.friedman.chi_square_p == pytest.approx(np.exp(-n_corpora))
    assert result.separated_by_nemenyi == [("A", "C")]
    assert all(pair.p is None and pair.holm_p is None for pair in result.pairs)
    assert "needs 7" in result.notes[-1]


@pytest.mark.parametrize("seed", range(4))
def test_the_exact_p_matches_enumeration_under_ties(seed):
    scores = noisy(seed, 4, 3)
    ranks = stats.rankdata(scores, axis=1)
    spreads = np.square(np.sum(list(product(*map(permutations, ranks))), axis=1)).sum(axis=1)
    expected = np.mean(spreads >= np.square(ranks.sum(axis=0)).sum())
    assert compare(table(scores), alpha=0.5).friedman.p == pytest.approx(expected)


def test_a_sampled_p_ignores_the_order_of_rows_and_columns():
    scores = noisy(0, 4, 7)
    result = compare(table(scores)).friedman
    assert result.method == "permutation"
    assert result.p == compare(table(scores[::-1, ::-1])).friedman.p


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ([], "nothing to test"),
        ([(1,), (2,)], "nothing to test"),
        ([(3, 2, 1)], "one corpus"),
        ([(3, 2, 1)] * 2, "could not reach alpha"),
        ([(2, 1)] * 5, "needs 6"),
        ([(2, 1)] * 2 + [(1, 1)] * 9, "needs 6"),
        ([(0.1 + 0.2, 0.3, 0.3)] * 12, "tie on every corpus"),
        ([(1, None), (None, 1)], "nothing to test"),
    ],
)
def test_what_cannot_be_tested_gets_a_statement_and_no_p(rows, reason):
    result = compare(table(rows))
    assert (result.friedman, result.critical_difference, findings(result)) == (None, None, [])
    assert all(pair.p is None for pair in result.pairs)
    assert any(reason in note for note in result.notes)


def test_nemenyi_is_dropped_when_first_and_last_are_too_close():
    result = compare(table([range(11)] * 2))
    assert result.friedman.p < 0.05
    assert (result.critical_difference, result.cliques) == (None, [])


def test_two_systems_get_wilcoxon_alone():
    result = compare(table([(1, 2)] * 6))
    assert result.friedman is None
    assert result.pairs[0].p == 1 / 32
    assert "B is better than A" in findings(result)[0]


def test_wilcoxon_names_the_winner_by_size_of_margin():
    result = compare(table([(1.0, 0.9)] * 21 + [(1.0, 9.0)] * 20))
    assert next(iter(result.mean_ranks)) == "A"
    assert result.separated_by_wilcoxon == [("B", "A")]


def test_no_pair_is_separated_unless_friedman_rejects():
    result = compare(table([(2, 1, 3), (2, 1, 0)] * 4), alpha=0.05)
    assert result.friedman.p > 0.05 > min(pair.holm_p for pair in result.pairs)
    assert result.separated_by_wilcoxon == result.separated_by_nemenyi == []
    assert result.cliques == [["A", "C", "B"]]


def test_a_missing_run_costs_its_corpus_and_is_never_zero():
    result = compare(table([(3, 2, 1)] * 4 + [(float("nan"), 2, 1)]))
    assert result.mean_ranks == {"A": 1, "B": 2, "C": 3}
    assert result.notes[0] == "The ranking leaves out corpus4, which has no score for A."


def test_a_block_with_rivals_beats_a_larger_one_without():
    result = compare(table([(2, 1)] + [(2, None)] * 5))
    assert (list(result.mean_ranks), result.corpora) == (["A", "B"], ["corpus0"])


@pytest.mark.parametrize("seed", range(8))
def test_the_block_is_the_largest(seed):
    present = np.random.default_rng(seed).random((7, 5)) < 0.75
    result = compare(table(np.where(present, 1.0, np.nan)))
    subsets = [list(columns) for size in range(2, 6) for columns in combinations(range(5), size)]
    shapes = [(present[:, columns].all(axis=1).sum(), len(columns)) for columns in subsets]
    assert len(result.corpora) * len(result.mean_ranks) == max(n * k for n, k in shapes if n > 1)


@pytest.mark.parametrize(
    ("scores", "options", "message"),
    [
        ({"c": {"A": 1}}, {"alpha": 5}, "between 0 and 1"),
        ({"c": {"A": 1}}, {"missing": "zeros"}, "Did you mean 'zero'"),
        ({"c": {"A": [1, 2]}}, {}, "averaged over any seeds"),
        ({"c": {"A": float("inf")}}, {}, "finite"),
        ([[1, 2]], {}, "another shape"),
    ],
)
def test_bad_arguments_are_explained(scores, options, message):
    with pytest.raises(SpanmillError, match=message):
        compare(scores, **options)
