from dataclasses import dataclass
from typing import Annotated

from annotated_types import Ge, Gt, Le

from spanmill.family import FamilySettings


@dataclass(frozen=True, kw_only=True)
class Settings(FamilySettings):
    """Trees that first recognise mentions and then classify them (Carreras et al. 2003), by LightGBM."""

    rounds: Annotated[int, Ge(1)] = 100
    leaves: Annotated[int, Ge(2), Le(4096)] = 15
    learning_rate: Annotated[float, Gt(0)] = 0.15

    def packages(self) -> dict[str, str]:
        return {"lightgbm": "lightgbm"}

    def __str__(self) -> str:
        return "LightGBM trees that recognise, then classify"
