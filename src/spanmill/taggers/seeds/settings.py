from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from annotated_types import Ge, Interval

from spanmill.family import FamilySettings


@dataclass(frozen=True, kw_only=True)
class Settings(FamilySettings):
    """Seed terms, spread over unlabelled text by distributional similarity (Zhang and Elhadad 2013)
    or by spelling and context rules that teach each other (Collins and Singer 1999)."""

    seeds: dict[str, list[str]] | str = field(default_factory=dict)  # terms by type, or a YAML file of that
    method: Literal["similarity", "bootstrap"] = "similarity"
    max_share: Annotated[float, Interval(gt=0, le=1)] | None = None  # of the sentences: see `commonest`
    threshold: Annotated[float, Interval(gt=0, lt=1)] = 0.04  # the least similarity
    rounds: Annotated[int, Ge(0)] = 20  # of bootstrapping

    def commonest(self, sentences: int) -> float:
        """A word in a greater share of the sentences is no term. In little text, all shares are great."""
        return self.max_share or max(0.02, 20 / sentences)

    def obstacle(self) -> str | None:
        absent = isinstance(self.seeds, str) and not Path(self.seeds).is_file()
        remedy = "Name a YAML file in `seeds`, or give terms, as in {drug: [aspirin, insulin]}."
        return f"there is no file {self.seeds}. {remedy}" if absent else None

    def loading_obstacle(self) -> str | None:
        return None

    def paths(self) -> list[str | None]:
        return [self.seeds] if isinstance(self.seeds, str) else []

    def needs_labels(self) -> bool:
        return False

    def __str__(self) -> str:
        return f"Seed terms, spread by {'similarity' if self.method == 'similarity' else 'bootstrapping'}"
