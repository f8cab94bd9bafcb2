"""The nested decoders' encodings by round trip, and their dynamic programs against enumeration."""

from dataclasses import replace
from itertools import chain, combinations, product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from spanmill import Sentence, Span
from spanmill.neural.words.text import Text
from spanmill.schemes import tag_names
from spanmill.spans import SpanArray, bounds_of
from spanmill.taggers.neural.decoders.base import Types
from spanmill.taggers.neural.decoders.nested import hypergraph, transitions
from spanmill.taggers.neural.decoders.nested.base import in_rows
from spanmill.taggers.neural.decoders.nested.chart import Chart
from spanmill.taggers.neural.decoders.nested.forest import forest, leaves, levels
from spanmill.taggers.neural.decoders.nested.linearised import Linearised
from spanmill.taggers.neural.decoders.nested.patterns import Patterns

LABELS = ("X", "Y")


def every_span(length, labels=LABELS):
    return [Span(*edges, label) for edges in combinations(range(length + 1), 2) for label in labels]


def cross(a, b):
    return a.start < b.start < a.end < b.end or b.start < a.start < b.end < a.end


def overlap(a, b):
    return a.start < b.end and b.start < a.end


def array(spans, lengths):
    return SpanArray.from_spans(spans, bounds_of(lengths)).with_labels(LABELS)


@st.composite
def splits(draw):
    """Any spans at all, in a few short sentences."""
    lengths = draw(st.lists(st.integers(1, 6), min_size=1, max_size=3))
    return array([draw(st.sets(st.sampled_from(every_span(n)), max_size=6)) for n in lengths], lengths)


def every_forest(depth):
    """Over three words, of one type. An extent may repeat, as it can in tags and in actions."""
    offers = (
        np.repeat(every_span(3, "X"), counts).tolist() for counts in product(range(depth + 1), repeat=6)
    )
    shallow = (
        f for f in offers if all(sum(s.start <= word < s.end for s in f) <= depth for word in range(3))
    )
    return [spans for spans in shallow if not any(cross(*pair) for pair in combinations(spans, 2))]


def joint_tags(spans):
    for word in range(3):
        over = sorted(
            (span for span in spans if span.start <= word < span.end), key=lambda s: s.start - s.end
        )
        tags = ["IBES"[(word == span.start) + 2 * (word == span.end - 1)] + "-X" for span in over]
        yield "|".join([*tags, "O", "O"][:2])


def words_of(spans):
    return [Sentence(["word"] * length) for length in np.diff(spans.bounds)]


def rows_of(spans):
    return Text.of(words_of(spans)).rows(np.arange(len(spans.bounds) - 1), width=7)


def found_by(decoder, vectors, spans):
    """What `decoder` finds in sentences as long as those of `spans`."""
    rows = rows_of(spans)
    with torch.no_grad():
        return (
            decoder.eval()
            .find(lambda head: [(rows, head(vectors, rows))], words_of(spans), spans.bounds)
            .spans
        )


@given(splits(), st.booleans(), st.randoms(use_true_random=False))
def test_a_forest_takes_the_best_spans_that_do_not_clash(spans, flat, random):
    spans = spans[np.sort(np.concatenate([np.arange(len(spans)), np.arange(len(spans))[:2]]))]  # with repeats
    spans = replace(spans, scores=np.float32(random.sample(range(100), len(spans))))
    for offered, found in zip(spans.to_spans(), forest(spans, flat=flat).to_spans()):
        taken = []
        for span in sorted(offered, key=lambda span: -span.score):
            if not any(span == other or (overlap if flat else cross)(span, other) for other in taken):
                taken.append(span)
        assert {(span, span.score) for span in found} == {(span, span.score) for span in taken}


@given(splits().map(forest))
def test_depths_and_leaves_follow_containment(trees):
    edges = list(zip(trees.starts, trees.ends))
    holders = [
        [i for i, (a, b) in enumerate(edges[:n]) if a <= c and d <= b] for n, (c, d) in enumerate(edges)
    ]
    assert levels(trees).tolist() == list(map(len, holders))
    assert leaves(trees).to_spans() == trees[~np.isin(range(len(trees)), list(chain(*holders)))].to_spans()


@given(splits().map(forest))
def test_joint_tags_round_trip(trees):
    inventory = Linearised.inventory(trees, [], {})
    decoder = Linearised(1, Types(trees.labels, 6, len(inventory[0]), inventory))
    emissions = np.eye(len(inventory))[decoder.targets(trees, [])]
    assert decoder.decode(emissions, [], trees.bounds).spans.to_spans() == trees.to_spans()


@pytest.mark.parametrize("seed", range(4))
def test_the_joint_tags_best_path_is_the_best_forest(seed):
    forests = every_forest(depth=2)
    names = tag_names(["X"], "IOBES")
    inventory = {tuple(map(names.index, tag.split("|"))) for f in forests for tag in joint_tags(f)}
    decoder = Linearised(1, Types(["X"], 3, 2, sorted(inventory)))
    emissions = np.random.default_rng(seed).normal(size=(3, len(decoder.joint)))
    code_of = {name: code for code, name in enumerate(decoder.head.tags)}
    totals = np.array([emissions[range(3), [code_of[tag] for tag in joint_tags(f)]].sum() for f in forests])
    (found,) = decoder.decode(emissions, [], bounds_of([3])).spans.to_spans()
    assert sorted(found) == sorted(set(forests[totals.argmax()]))


@given(splits().map(forest))
def test_the_oracles_actions_build_their_spans(trees):
    rows = rows_of(trees)
    decoder = transitions.Transitions(1, Types(LABELS, 6, levels(trees).max(initial=0) + 1))
    script = iter(torch.eye(4)[transitions.oracle(in_rows(trees, rows), rows)])
    decoder.act.forward = lambda hidden: next(script)  # so an illegal action would still be ruled out
    assert found_by(decoder, torch.zeros(*rows.real.shape, 1), trees).to_spans() == trees.to_spans()


@pytest.mark.parametrize("depth", [1, 2])
def test_the_transitions_are_a_distribution_over_forests(depth):
    torch.manual_seed(1)
    decoder, vectors = transitions.Transitions(4, Types(["X"], 3, depth)).eval(), torch.randn(1, 7, 4)
    forests = [array([spans], [3]) for spans in every_forest(depth)]
    total = sum(decoder.loss(vectors, rows_of(spans), spans).neg().exp().item() for spans in forests)
    assert total == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_the_hypergraph_agrees_with_every_set_of_mentions(seed, monkeypatch):
    monkeypatch.setattr(hypergraph, "_RARE", 0)
    torch.manual_seed(seed)
    decoder, vectors, spans = (
        hypergraph.Hypergraph(4, Types(["X"], 3)).eval(),
        4 * torch.randn(1, 7, 4),
        every_span(3, "X"),
    )
    sets, rows = np.array(list(product([False, True], repeat=6))), rows_of(array([[]], [3]))
    with torch.no_grad():
        shares = np.exp(
            [-decoder.loss(vectors, rows, array([np.array(spans)[held]], [3])).item() for held in sets]
        )
        edges = decoder.edges(vectors, rows)
    cells = tuple(zip(*((span.end - span.start - 1, span.start, 0) for span in spans)))
    assert shares.sum() == pytest.approx(1, abs=1e-4)
    assert hypergraph.marginals(edges).numpy()[cells] == pytest.approx(shares @ sets, abs=1e-4)
    best = hypergraph.best_mentions(edges)
    assert best[cells].tolist() == sets[shares.argmax()].tolist() and best.sum() == best[cells].sum()


@given(splits().map(forest))
def test_the_chart_that_the_loss_favours_decodes_to_its_spans(trees):
    trees = trees[np.unique(trees.starts * 100 - trees.ends, return_index=True)[1]]  # one type an extent
    decoder, rows = Chart(Types(LABELS, 6, 6)), rows_of(trees)
    chart = torch.zeros(*rows.real.shape, 6, 2, requires_grad=True)
    decoder.scores = lambda *_: chart
    decoder.lesson(trees, [])(None, rows).backward()
    decoder.scores = lambda *_: -100 * chart.grad
    assert found_by(decoder, None, trees).to_spans() == trees.to_spans()


def test_patterns_that_mostly_hold_are_learnt_and_stack():
    site, hall, fair = Span(0, 1, "X"), Span(0, 2, "Y"), Span(0, 3, "X")
    lessons = (
        [("Oslo Hall fair", [site, hall, fair])] * 2
        + [("Oslo hall burns", [site])]
        + [("Oslo road", [site, hall])] * 2
        + [("Oslo road", [site])] * 2
        + [("Oslo bay", [site, hall])]
    )
    sentences = [Sentence(text.split()) for text, _ in lessons]
    spans = array([spans for _, spans in lessons], [len(sentence.tokens) for sentence in sentences])
    rules = Patterns.inventory(spans, sentences, {})
    assert rules == [(((True, "X"), (False, "hall")), "Y", 2 / 3), (((True, "Y"), (False, "fair")), "X", 1)]
    decoder, new = Patterns(1, Types(LABELS, 3, 3, rules)), [Sentence(["Bergen", "HALL", "fair"])]
    emissions = 50 * np.eye(len(decoder.head.tags))[decoder.targets(spans, [])[:3]]
    (found,) = decoder.decode(emissions, new, bounds_of([3])).spans.to_spans()
    assert found == (fair, hall, site) and [span.score for span in found] == pytest.approx([2 / 3, 2 / 3, 1])
