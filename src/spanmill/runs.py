"""The circumstances of one training run."""

import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Run:
    seed: int
    threads: int  # sums are ordered by thread, so a model depends on this too
    checkpoints: Path  # a folder for these inputs alone, which outlives an interrupted run


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
