"""Decides which stages may start: in dependency order, within the job limit, one to a GPU."""

from dataclasses import dataclass

_TRAINING = ("train", "curve", "transfer_curve")


@dataclass(frozen=True)
class Stage:
    name: str
    upstream: tuple[str, ...]
    stale: bool  # DVC finds it changed, or it follows a stage that may change it
    uses_gpu: bool

    @property
    def kind(self) -> str:
        return self.name.partition("@")[0]

    @property
    def runs_alone(self) -> bool:
        return self.stale and self.kind == "speed"


class Schedule:
    def __init__(self, stages: list[Stage], jobs: int, gpus: list[str]) -> None:
        self.jobs, self.gpus = jobs, gpus
        # What has been trained is scored before more is trained, so results come as early as they can.
        # Timings wait until nothing else can run. Otherwise, stages start in the order given.
        self.waiting = sorted(stages, key=lambda stage: (stage.runs_alone, stage.kind in _TRAINING))
        self.running: dict[Stage, str | None] = {}
        self.succeeded: set[str] = set()

    def start_ready(self) -> list[tuple[Stage, str | None]]:
        """The stages to start now, each with the GPU that is its own until it finishes."""
        started = []
        for stage in list(self.waiting):
            if len(self.running) >= self.jobs or any(other.runs_alone for other in self.running):
                break
            free = [gpu for gpu in self.gpus if gpu not in self.running.values()]
            needs_gpu = stage.stale and stage.uses_gpu and bool(self.gpus)
            held_up = (needs_gpu and not free) or (stage.runs_alone and self.running)
            if self.succeeded.issuperset(stage.upstream) and not held_up:
                self.waiting.remove(stage)
                self.running[stage] = free[0] if needs_gpu else None
                started.append((stage, self.running[stage]))
        return started

    def finish(self, name: str, *, succeeded: bool) -> None:
        self.running = {stage: gpu for stage, gpu in self.running.items() if stage.name != name}
        if succeeded:
            self.succeeded.add(name)
