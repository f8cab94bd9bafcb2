from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge

from spanmill.family import FamilySettings


@dataclass(frozen=True, kw_only=True)
class Settings(FamilySettings):
    """A ready-made token-classification model."""

    model: str  # a Hub id or a folder
    revision: str | None = None
    window: Annotated[int, Ge(16)] = 256  # in pieces; longer sentences are read in overlapping windows
    precision: Literal["auto", "bf16", "fp32"] = "fp32"
    # `word` tags each of our words by its first piece. The others are those of `transformers.pipeline`.
    aggregation: Literal["word", "simple", "first", "average", "max"] = "word"

    def packages(self) -> dict[str, str]:
        return {"torch": "torch", "transformers": "transformers"}

    def paths(self) -> list[str | None]:
        return [self.model]

    def uses_gpu(self) -> bool:
        return True

    def is_ready_made(self) -> bool:
        return True

    def __str__(self) -> str:
        aggregation = (
            "" if self.aggregation == "word" else f", with the pipeline's {self.aggregation} aggregation"
        )
        return f"{self.model.rstrip('/').rpartition('/')[2]}, ready-made{aggregation}"
