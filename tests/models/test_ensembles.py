from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import spanmill
from spanmill import Span, SpanmillError
from spanmill.engine.voting import elect
from spanmill.spans import SpanArray, bounds_of


@st.composite
def flat_spans(draw):
    cuts = sorted(draw(st.sets(st.integers(0, 4))))
    return [Span(*ends, label) for ends in pairwise(cuts) if (label := draw(st.sampled_from(["", "A", "B"])))]


@given(st.lists(flat_spans(), min_size=2, max_size=5))
def test_a_majority_keeps_exactly_what_most_members_find(ballots):
    expected = {s for ballot in ballots for s in ballot if 2 * sum(s in b for b in ballots) > len(ballots)}
    assert set(elect(ballots, len(ballots) // 2 + 1)) == expected


@given(st.lists(flat_spans(), min_size=2, max_size=5))
def test_flat_members_give_a_flat_result_at_any_threshold(ballots):
    assert all(first.end <= second.start for first, second in pairwise(elect(ballots, 1)))


def test_a_tie_goes_to_the_earlier_member_and_nesting_stays():
    outer, inner, rival = Span(0, 3, "A"), Span(1, 2, "B"), Span(2, 4, "A")
    assert elect([[outer, inner], [rival]], 1) == (outer, inner)
    assert [span.score for span in elect([[outer, inner], [outer]], 1)] == [1, 0.5]


def test_an_ensemble_is_a_model_like_any_other(cli, crf_model, hub_model, news, texts, write, tmp_path):
    cli("ensemble", crf_model, hub_model, "--out", tmp_path / "both")
    sentences = news["test"].sentences()
    first, second, both = (
        spanmill.load(model).tag_tokens(sentences) for model in (crf_model, hub_model, tmp_path / "both")
    )
    assert first != second and list(map(set, both)) == [set(a) & set(b) for a, b in zip(first, second)]
    text = write(texts[0])
    assert spanmill.tag(text, tmp_path / "both", tmp_path / "out", exact=True).entities > 0


def test_what_cannot_vote_is_refused(crf_model, tmp_path):
    for models, votes in (([crf_model], None), ([crf_model] * 2, 3), ([crf_model] * 2, 0)):
        with pytest.raises(SpanmillError, match="two models or more"):
            spanmill.ensemble(models, tmp_path / "out", votes=votes)
    with pytest.raises(SpanmillError, match="would replace or change"):
        spanmill.ensemble([crf_model] * 2, crf_model)
    assert not (tmp_path / "out").exists()


nested_spans = st.sets(
    st.builds(lambda s, n, t: Span(s, s + n, t), st.integers(0, 1), st.integers(1, 2), st.sampled_from("AB"))
)


@given(st.lists(nested_spans.map(list), min_size=2, max_size=5))
def test_nested_spans_with_a_majority_stay_and_the_longer_comes_first(ballots):
    expected = {s for ballot in ballots for s in ballot if 2 * sum(s in b for b in ballots) > len(ballots)}
    assert (
        elect(ballots, len(ballots) // 2 + 1)
        == SpanArray.from_spans([list(expected)], bounds_of([3])).to_spans()[0]
    )
