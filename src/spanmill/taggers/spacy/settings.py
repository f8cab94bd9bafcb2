from dataclasses import dataclass
from typing import Annotated

from annotated_types import Ge, Gt, Interval

from spanmill.family import FamilySettings


@dataclass(frozen=True, kw_only=True)
class Settings(FamilySettings):
    """spaCy's transition-based recogniser over hash embeddings and a CNN, as in en_core_web_sm."""

    pipeline: str | None = None  # an installed pipeline or its folder, to use as it is instead
    language: str = "en"
    epochs: Annotated[int, Ge(1)] = 20
    patience: Annotated[int, Ge(1)] = 5  # evaluations, about one an epoch, without a better validation F1
    dropout: Annotated[float, Interval(ge=0, lt=1)] = 0.1
    learning_rate: Annotated[float, Gt(0)] = 0.001

    def packages(self) -> dict[str, str]:
        return {"spacy": "spacy"}

    def paths(self) -> list[str | None]:
        return [self.pipeline]

    def is_ready_made(self) -> bool:
        return bool(self.pipeline)

    def __str__(self) -> str:
        return f"{self.pipeline}, ready-made" if self.pipeline else "spaCy's small CNN, trained from scratch"
