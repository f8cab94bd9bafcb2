"""AdamW for a network whose weights may be in bf16."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from spanmill.neural.schedule import Schedule


class Optimizer:
    """Updates fp32 copies of the weights, since small steps vanish in bf16.

    Their gradients are allocated once. On a CPU, fresh ones cost a third of each step in page faults.
    """

    def __init__(self, weights: dict[str, nn.Parameter], schedule: Schedule, factor: Callable[[str], float]):
        self.weights, self.schedule = weights, schedule
        self.exact = {name: weight.detach().float() for name, weight in weights.items()}
        self.gradients = {name: torch.zeros_like(exact) for name, exact in self.exact.items()}
        self.hooks = [
            w.register_post_accumulate_grad_hook(partial(self._collect, n)) for n, w in weights.items()
        ]
        groups: dict[tuple[float, float], list[Tensor]] = {}
        for name, exact in self.exact.items():
            decay = schedule.weight_decay if exact.ndim > 1 else 0.0
            groups.setdefault((factor(name), decay), []).append(exact)
        settings = [{"params": group, "factor": f, "weight_decay": d} for (f, d), group in groups.items()]
        self.adam = torch.optim.AdamW(settings, fused=True)

    def step(self, loss: Tensor, progress: float) -> None:
        """Descend on `loss`, at the rate for this share of training."""
        self.adam.zero_grad()
        loss.backward()
        for group in self.adam.param_groups:
            group["lr"] = self.schedule.learning_rate * self.schedule.rate(progress) * group["factor"]
        if limit := self.schedule.max_grad_norm:
            norm = nn.utils.get_total_norm([e.grad for e in self.exact.values() if e.grad is not None])
            # The fused kernel divides by this as it goes, which saves a pass over the gradients.
            self.adam.grad_scale = (norm / limit).clamp(min=1)  # type: ignore[attr-defined]
        self.adam.step()
        self._publish()

    def state(self) -> dict[str, Any]:
        return {"exact": self.exact, "adam": self.adam.state_dict()}

    def restore(self, state: dict[str, Any]) -> None:
        for name, exact in self.exact.items():
            exact.copy_(state["exact"][name])
        self.adam.load_state_dict(state["adam"])
        self._publish()

    def close(self) -> None:
        """Let go of the network, which would otherwise keep all this state alive."""
        for hook in self.hooks:
            hook.remove()

    def _collect(self, name: str, weight: Any) -> None:
        self.exact[name].grad = self.gradients[name].copy_(weight.grad)
        weight.grad = None

    def _publish(self) -> None:
        for name, weight in self.weights.items():
            weight.detach().copy_(self.exact[name])  # does nothing for fp32 weights, which share memory
