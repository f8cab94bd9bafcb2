import copy
from itertools import count

import numpy as np
import pytest
import torch

from spanmill.neural import loop
from spanmill.neural.dropout import PooledDropout
from spanmill.neural.optimizer import Optimizer
from spanmill.neural.schedule import Schedule
from spanmill.runs import Run


class Regression:
    """A task with dropout and bf16 weights. It may be told its validation scores, and when to crash."""

    def __init__(self, scores=None, crash_at=None):
        torch.manual_seed(0)
        self.network = torch.nn.Sequential(torch.nn.Dropout(0.2), torch.nn.Linear(4, 1).bfloat16())
        self.inputs, self.lengths = torch.randn(60, 4).bfloat16(), np.full(60, 8)
        self.scores, self.crash_at, self.steps, self.weights = scores or count(), crash_at, 0, []

    def rate_factor(self, parameter):
        return 1.0

    def loss(self, items):
        self.steps += 1
        if self.steps == self.crash_at:
            raise KeyboardInterrupt
        return (self.network(self.inputs[items]) - 1).float().square().sum()

    def validation_f1(self):
        self.weights.append(self.network[1].weight.detach().clone())
        return next(self.scores)


def fit(task, folder, **schedule):
    loop.fit(task, Schedule(learning_rate=0.01, **schedule), Run(seed=1, threads=1, checkpoints=folder))
    return task.network[1].weight


@pytest.mark.parametrize("crash_at", [2, 21, 47])
def test_a_resumed_run_reaches_the_same_weights_without_repeating_steps(tmp_path, monkeypatch, crash_at):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(loop, "CHECKPOINT_COST", float("inf"))
    unbroken, resumed = Regression(), Regression(count(10))
    expected = fit(unbroken, tmp_path / "unbroken", epochs=3)
    with pytest.raises(KeyboardInterrupt):
        fit(Regression(crash_at=crash_at), tmp_path, epochs=3)
    assert torch.equal(fit(resumed, tmp_path, epochs=3), expected)
    assert resumed.steps == unbroken.steps - (crash_at - 1)


def test_training_stops_early_and_keeps_the_best_epoch(tmp_path):
    task = Regression(iter([0, 0, 0, 50, 40, 45, 99]))
    weight = fit(task, tmp_path, epochs=7, patience=2)
    assert len(task.weights) == 6
    assert torch.equal(weight, task.weights[3]) and not torch.equal(weight, task.weights[5])


@pytest.mark.parametrize(("least", "steps"), [(0, 60), (59, 60), (100, 102), (130, 132)])
def test_small_data_is_repeated_up_to_the_fewest_updates(tmp_path, least, steps):
    task = Regression()
    fit(task, tmp_path, epochs=3, min_updates=least)
    assert (task.steps, len(task.weights)) == (steps, 3)


def test_steps_equal_plain_adamw_with_clipping():
    torch.manual_seed(0)
    ours, schedule = torch.nn.Linear(3, 2, bias=False), Schedule(learning_rate=0.1, max_grad_norm=2)
    theirs = copy.deepcopy(ours)
    optimizer = Optimizer(dict(ours.named_parameters()), schedule, lambda name: 1.0)
    plain = torch.optim.AdamW(theirs.parameters(), lr=0.1, weight_decay=schedule.weight_decay)
    for scale in (0.1, 30, 1, 5):
        inputs = scale * torch.randn(4, 3)
        optimizer.step(ours(inputs).square().sum(), schedule.warmup)
        plain.zero_grad()
        theirs(inputs).square().sum().backward()
        torch.nn.utils.clip_grad_norm_(theirs.parameters(), 2)
        plain.step()
    torch.testing.assert_close(ours.weight, theirs.weight)


def test_pooled_dropout_drops_its_share_with_fresh_masks():
    torch.manual_seed(0)
    dropout, ones = PooledDropout(0.25), torch.ones(100, 400)
    first, second = dropout(ones), dropout(ones)
    assert first.mean().item() == pytest.approx(1, abs=0.02)
    assert ((first == 0) & (second == 0)).float().mean().item() == pytest.approx(0.25**2, abs=0.01)
    assert torch.equal(dropout.eval()(ones), ones)
