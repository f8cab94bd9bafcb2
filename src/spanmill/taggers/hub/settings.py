from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge

NEEDS = {"torch": "torch", "transformers": "transformers"}
PATH_SETTINGS = ("model",)
USES_GPU = True


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A ready-made token-classification model, which tags each word by its first piece."""

    model: str  # a Hub id or a folder
    revision: str | None = None
    window: Annotated[int, Ge(16)] = 256  # in pieces; longer sentences are read in overlapping windows
    precision: Literal["bf16", "fp32"] = "fp32"

    def __str__(self) -> str:
        return f"{self.model.rstrip('/').rpartition('/')[2]}, ready-made"
