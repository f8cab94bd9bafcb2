"""Nested scores against plain loops over sets."""

import json
from dataclasses import astuple

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from spanmill import Span
from spanmill.cli.score import command
from spanmill.scoring.matching import Matching
from spanmill.scoring.scores import score_spans
from spanmill.spans import NOT_IN_TEXT, SpanArray, bounds_of

span = st.builds(
    lambda s, n, t: (s, s + n, t), st.integers(0, 3), st.sampled_from([1, 2, 3, 5]), st.sampled_from("xy")
)
# Each span is gold (1), predicted (2) or both (3), so that many are correct.
sentence = st.dictionaries(span, st.integers(1, 3), max_size=7).map(
    lambda sides: tuple({s for s, side in sides.items() if side & bit} for bit in (1, 2))
)


def array(*sentences):
    spans = [[Span(*triple) for triple in triples] for triples in sentences]
    return SpanArray.from_spans(spans, bounds_of([8] * len(sentences)))


def tokens(span):
    return set(range(*span[:2]))


def holders(span, spans):
    return {other for other in spans if tokens(other) > tokens(span)}


def depth(span, spans):
    return min(3, 1 + max((depth(holder, spans) for holder in holders(span, spans)), default=0))


def best_points(gold, predicted):
    if not gold:
        return 0
    first, *rest = gold
    choices = [
        (first[:2] == p[:2]) + (first[2] == p[2]) + best_points(rest, predicted - {p})
        for p in predicted
        if tokens(p) & tokens(first) and (first[:2] == p[:2] or first[2] == p[2])
    ]
    return max([best_points(rest, predicted), *choices])


@given(st.lists(sentence, min_size=1, max_size=3))
def test_nested_scores_equal_brute_force(sentences):
    arrays = [array(*side) for side in zip(*sentences)]
    scores = score_spans(*arrays)
    gold = [depth(s, g) for g, _ in sentences for s in g]
    own = [depth(s, p) for _, p in sentences for s in p]
    predicted = [depth(s, g if s in g else p) for g, p in sentences for s in p]
    correct = [depth(s, g) for g, p in sentences for s in g & p]

    assert scores.relaxed.muc.correct == sum(best_points(list(g), p) for g, p in sentences)
    units = Matching(*arrays).count_by_unit(bounds_of([1] * len(sentences))[:-1])
    assert list(zip(*units)) == [(len(g), len(p), len(g & p)) for g, p in sentences]
    assert sum(n for row in scores.errors.confusions.values() for n in row.values()) == scores.errors.type
    extents = [
        [[s[:2] for s in g - p].count(e), [s[:2] for s in p - g].count(e)]
        for g, p in sentences
        for e in {s[:2] for s in g}
    ]
    assert scores.errors.type == sum(map(min, extents))
    covered = [len(set().union(*map(tokens, g))) for g, _ in sentences for _ in g]
    assert scores.breakdowns["density"]["50% or more"].gold == sum(n >= 4 for n in covered)

    nesting = scores.nesting
    assert (nesting is None) == ({*gold, *own} <= {1})
    if nesting:
        tallies = [nesting.outermost, nesting.inner, *nesting.depths.values()]
        for tally, wanted in zip(tallies, [{1}, {2, 3}, {1}, {2}, {3}], strict=True):
            assert list(astuple(tally)[4:]) == [
                sum(d in wanted for d in x) for x in (gold, predicted, correct)
            ]
        assert nesting.found_with_holder == sum(bool(holders(s, g & p)) for g, p in sentences for s in g & p)
        assert nesting.predicted_inside == sum(d > 1 for d in own)


@given(st.sets(span, max_size=6), st.sets(span, max_size=6))
def test_relaxed_points_of_flat_spans_equal_brute_force(gold, predicted):
    sides = array(gold).outermost(), array(predicted).outermost()
    gold, predicted = ({astuple(s)[:3] for s in side.to_spans()[0]} for side in sides)
    assert score_spans(*sides).relaxed.muc.correct == best_points(list(gold), predicted)


BANK, TOWN = (0, 4, "ORG"), (3, 4, "LOC")


@pytest.mark.parametrize(
    ("predicted", "type_boundary_both_missed_spurious", "muc_points"),
    [
        ([BANK], (0, 0, 0, 1, 0), 2),
        ([(0, 4, "PER")], (1, 0, 0, 1, 0), 1),
        ([(1, 4, "ORG")], (0, 1, 0, 1, 0), 1),
        ([(3, 4, "ORG")], (1, 0, 0, 1, 0), 1),
        ([(1, 4, "ORG"), (2, 4, "ORG"), TOWN], (0, 1, 0, 0, 1), 3),
        ([(0, 2, "ORG"), (2, 4, "ORG"), TOWN], (0, 1, 0, 0, 0), 3),
        ([BANK, TOWN, (0, 4, "LOC"), (0, 1, "PER")], (0, 0, 0, 0, 2), 4),
    ],
)
def test_one_mistake_is_counted_once(predicted, type_boundary_both_missed_spurious, muc_points):
    scores = score_spans(array([BANK, TOWN]), array(predicted))
    assert astuple(scores.errors)[:5] == type_boundary_both_missed_spurious
    assert scores.relaxed.muc.correct == muc_points


def test_a_made_up_mention_does_not_make_a_tagger_nested():
    assert score_spans(array([BANK]), array([BANK, (0, 1, NOT_IN_TEXT)])).nesting is None


def test_the_command_tells_a_lucky_flat_tagger_from_a_nested_one(tmp_path):
    def file(name, *rows):
        spans = [[dict(zip(("start", "end", "label"), s)) for s in row] for row in rows]
        records = [{"text": f"Bank of Brell {n}", "spans": row} for n, row in enumerate(spans)]
        (tmp_path / name).write_text("\n".join(map(json.dumps, records)))
        return str(tmp_path / name)

    bank, town = (0, 13, "ORG"), (8, 13, "LOC")
    gold, flat = file("gold.jsonl", [bank, town], [bank, town]), file("flat.jsonl", [bank], [town])
    lines = [" ".join(x.split()) for x in CliRunner().invoke(command, [gold, flat]).stdout.splitlines()]
    assert "outermost 100.00 50.00 66.67 2" in lines
    assert lines[-1] == "inner mentions: 1 of 2 found, 0 together with a mention that holds them"
    nesting = json.loads(CliRunner().invoke(command, [gold, gold, "--json"]).stdout)["nesting"]
    assert (nesting["found_with_holder"], nesting["depths"]["2"]["f1"]) == (2, 100)
