from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from annotated_types import Ge, Interval

from spanmill.family import FamilySettings


@dataclass(frozen=True, kw_only=True)
class Settings(FamilySettings):
    """Gazetteers with synonyms (Hanisch et al. 2005), and affix, pattern and context rules."""

    path: str | None = None  # the user's own rules
    learn: bool = True
    min_count: Annotated[int, Ge(1)] = 2  # different mentions that a learned rule must find; a name needs one
    min_precision: Annotated[float, Interval(ge=0, le=100)] = 60  # of a learned rule, on the training data

    def __post_init__(self) -> None:
        if not (self.learn or self.path):
            raise ValueError("with `learn` off there are no rules. Name a file of them in `path`.")

    def obstacle(self) -> str | None:
        absent = self.path and not Path(self.path).is_file()
        return f"there is no file {self.path}. Correct `path`." if absent else None

    def loading_obstacle(self) -> str | None:
        return None

    def paths(self) -> list[str | None]:
        return [self.path]

    def is_ready_made(self) -> bool:
        return not self.learn

    def __str__(self) -> str:
        sources = [f"from {Path(self.path).name}"] if self.path else []
        sources += ["learned"] if self.learn else []
        return f"Gazetteers and rules, {' and '.join(sources)}"
