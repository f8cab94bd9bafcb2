"""The circumstances of one training run."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Run:
    seed: int
    threads: int  # sums are ordered by thread, so a model depends on this too
    checkpoints: Path  # a folder for these inputs alone, which outlives an interrupted run
    descriptions: dict[str, str] = field(default_factory=dict)  # of the types, where the corpus has them
