from itertools import pairwise, product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from spanmill import chain
from spanmill.formats.repairs import decode
from spanmill.neural.heads import CrfHead, log_partition
from spanmill.schemes import Tags, legal_moves, tag_names
from spanmill.spans import bounds_of


def path_scores(emissions, moves, edges=True):
    def score(path):
        steps = pairwise((-1, *path, -1) if edges else path)
        return sum(emissions[i, tag] for i, tag in enumerate(path)) + sum(moves[a, b] for a, b in steps)

    return {path: score(path) for path in product(range(emissions.shape[1]), repeat=len(emissions))}


@given(
    st.lists(st.integers(0, 4), max_size=5), st.integers(1, 3), st.integers(0, 999), st.sampled_from([9, 99])
)
def test_paths_and_marginals_equal_enumeration(lengths, n_tags, seed, cells):
    random, bounds = np.random.default_rng(seed), bounds_of(lengths)
    emissions, moves = random.normal(size=(bounds[-1], n_tags)), random.normal(size=(n_tags + 1, n_tags + 1))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chain, "_CELLS_PER_STEP", cells)
        codes, certainty = chain.best_paths(emissions, moves, bounds)
    for start, end in pairwise(bounds):
        scores, path = path_scores(emissions[start:end], moves), tuple(codes[start:end])
        assert scores[path] == pytest.approx(max(scores.values()), abs=1e-5)
        total = sum(np.exp(score) for score in scores.values())
        shares = [
            sum(np.exp(s) for p, s in scores.items() if p[i] == tag) / total for i, tag in enumerate(path)
        ]
        assert certainty[start:end] == pytest.approx(shares, abs=1e-4)


@given(st.lists(st.integers(1, 4), min_size=1, max_size=4), st.integers(0, 999))
def test_log_partition_equals_enumeration(lengths, seed):
    random = np.random.default_rng(seed)
    emissions, moves = random.normal(size=(sum(lengths), 3)), random.normal(size=(3, 3))
    chains = [path_scores(emissions[a:b], moves, edges=False) for a, b in pairwise(bounds_of(lengths))]
    expected = [np.logaddexp.reduce(list(scores.values())) for scores in chains]
    assert log_partition(torch.tensor(emissions), torch.tensor(moves), lengths).tolist() == pytest.approx(
        expected
    )


def test_crf_loss_is_a_distribution_over_paths():
    torch.manual_seed(0)
    head, emissions = CrfHead(4, tag_names(["X"], "BIO")), torch.randn(4, 3)
    torch.nn.init.normal_(head.transitions)
    losses = [head.loss(emissions, torch.tensor(path), [3, 1]) for path in product(range(3), repeat=4)]
    assert torch.stack(losses).neg().exp().sum().item() == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("scheme", ["BIO", "IOBES"])
def test_constrained_paths_are_legal_and_their_confidences_finite(scheme):
    names, bounds = tag_names(["X", "Y"], scheme), bounds_of([1, 2, 3000])
    emissions = 60 * np.random.default_rng(0).normal(size=(bounds[-1], len(names)))
    codes, certainty = chain.best_paths(emissions, np.where(legal_moves(names), 0, chain.FORBIDDEN), bounds)
    decoded = decode(Tags(codes, names, bounds), repair="discard", scheme=scheme)
    assert len(decoded.spans) > 100 and len(decoded.illegal) == 0
    assert ((certainty >= 0) & (certainty <= 1)).all()
