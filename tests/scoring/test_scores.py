import random
from dataclasses import astuple

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from nervaluate import Evaluator
from seqeval.metrics import classification_report
from seqeval.scheme import IOB2, IOBES

import spanmill
from spanmill import Span
from spanmill.scoring.scores import score_examples, score_spans
from spanmill.spans import SpanArray, bounds_of


def tag_pairs(prefixes):
    tag = st.sampled_from(["O", "O", *(f"{prefix}-{label}" for prefix in prefixes for label in "xyz")])
    return st.lists(st.lists(st.tuples(tag, tag), min_size=1, max_size=8), min_size=1, max_size=5)


def array(*triples, length=12):
    return SpanArray.from_spans([[Span(*triple) for triple in triples]], bounds_of([length]))


@pytest.mark.parametrize(
    ("prefixes", "scheme"), [("BI", None), ("BIES", None), ("BI", IOB2), ("BIES", IOBES)]
)
@given(data=st.data())
def test_exact_scores_equal_seqeval(prefixes, scheme, data):
    pairs = data.draw(tag_pairs(prefixes))
    # Legal sentences, enough of them to settle which scheme gold is in.
    anchor = [["B-x", "I-x", "O"] if prefixes == "BI" else ["B-x", "E-x", "S-y"]] * 50
    gold, predicted = ([[pair[side] for pair in sentence] for sentence in pairs] + anchor for side in (0, 1))
    mode = {"mode": "strict", "scheme": scheme} if scheme else {}
    report = classification_report(gold, predicted, output_dict=True, zero_division=0, **mode)
    scores = spanmill.score(gold, predicted, strict=bool(scheme))
    ours = scores.types | {"micro avg": scores.micro, "macro avg": scores.macro}
    assert ours.keys() == report.keys() - {"weighted avg"}
    for name, rates in ours.items():
        assert astuple(rates)[:3] == pytest.approx(
            [100 * report[name][k] for k in ("precision", "recall", "f1-score")]
        )


@pytest.mark.parametrize("seed", range(5))
def test_relaxed_scores_equal_nervaluate(seed):
    # At most one mention of each side a sentence, since nervaluate's counts otherwise depend on their order.
    draw = random.Random(seed)

    def side():
        starts = [draw.randrange(3) for _ in range(200)]
        return [[Span(s, s + draw.randint(1, 3), draw.choice("xy"))] * (draw.random() < 0.8) for s in starts]

    sides = side(), side()
    inclusive = [
        [[{"label": s.label, "start": s.start, "end": s.end - 1} for s in row] for row in x] for x in sides
    ]
    theirs = Evaluator(*inclusive, tags=["x", "y"], loader="dict").evaluate()["overall"]
    ours = score_spans(*(SpanArray.from_spans(spans, bounds_of([6] * 200)) for spans in sides))
    for name, tally in {
        "strict": ours.micro,
        "exact": ours.relaxed.boundaries,
        "ent_type": ours.relaxed.type,
    }.items():
        assert (tally.correct, tally.f1) == (theirs[name].correct, pytest.approx(100 * theirs[name].f1))
    assert ours.relaxed.muc.f1 == pytest.approx(50 * (theirs["exact"].f1 + theirs["ent_type"].f1))


spans = st.sets(
    st.builds(lambda s, n, t: (s, s + n, t), st.integers(0, 6), st.integers(1, 4), st.sampled_from("xy")),
    max_size=6,
)


@given(spans, spans)
def test_nested_spans_are_matched_and_every_gold_mention_is_accounted_for(gold, predicted):
    assume(gold)
    scores = score_spans(array(*gold), array(*predicted))
    errors = scores.errors
    assert scores.micro.correct == len(gold & predicted)
    assert errors.type + errors.boundary + errors.type_and_boundary + errors.missed == len(gold - predicted)
    assert scores.relaxed.type.correct == score_spans(array(*predicted), array(*gold)).relaxed.type.correct
    for buckets in scores.breakdowns.values():
        assert sum(tally.correct for tally in buckets.values()) == scores.micro.correct


@pytest.mark.parametrize(
    ("gold", "predicted", "lenient", "strict"),
    [
        ("B-PER I-PER O", "I-PER I-PER O", 100, 0),
        ("location-other", "person-other", 0, 0),
        ("B-art-film", "B-event-film", 0, 0),
        ("I-PER I-PER O", "I-PER I-PER O", 100, 100),
        ("O", "O", 0, 0),
    ],
)
def test_cases_that_other_scorers_get_wrong(gold, predicted, lenient, strict):
    sides = [gold.split()], [predicted.split()]
    assert (spanmill.score(*sides).micro.f1, spanmill.score(*sides, strict=True).micro.f1) == (
        lenient,
        strict,
    )


def test_one_prediction_over_two_mentions_earns_one_point():
    for first, second in ("xy", "yx", "xx"):
        relaxed = score_spans(array((0, 4, first), (5, 11, second)), array((0, 11, "x"))).relaxed
        assert (relaxed.type.correct, relaxed.boundaries.correct) == (1, 0)


def test_errors_are_told_apart_and_beta_weighs_recall():
    gold = array((0, 1, "x"), (1, 2, "x"), (2, 4, "x"), (4, 6, "x"), (7, 8, "x"))
    scores = score_spans(
        gold, array((0, 1, "x"), (1, 2, "y"), (2, 3, "x"), (5, 7, "y"), (9, 10, "y"), (10, 11, "y")), beta=2
    )
    assert astuple(scores.errors) == (1, 1, 1, 1, 2, {"x": {"y": 1}})
    assert scores.micro.f_beta == pytest.approx(100 * 5 * (1 / 6) * (1 / 5) / (4 / 6 + 1 / 5))


def test_breakdowns(write):
    train = spanmill.read(write("New B-X\nBrell I-X\n"))
    gold = spanmill.read(write("New B-X\nBrell I-X\n\nOrla B-X\n" + "so O\n" * 10))
    found = score_examples(gold, gold.span_array[[0]], train=train).breakdowns
    recalls = {name: {b: t.recall for b, t in buckets.items() if t.gold} for name, buckets in found.items()}
    assert recalls == {
        "length": {"1 token": 0, "2 tokens": 100},
        "density": {"under 10%": 0, "50% or more": 100},
        "seen": {"seen": 100, "unseen": 0},
    }


@pytest.mark.parametrize("beta", [0, float("nan"), float("inf")])
def test_a_beta_that_gives_no_score_is_refused(beta):
    with pytest.raises(spanmill.SpanmillError, match="beta must be above 0"):
        spanmill.score([["B-X"]], [["B-X"]], beta=beta)
