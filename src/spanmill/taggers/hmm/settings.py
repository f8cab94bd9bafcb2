from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge, Gt

from spanmill.family import FamilySettings


@dataclass(frozen=True, kw_only=True)
class Settings(FamilySettings):
    """A hidden Markov model with classes for unknown words (IdentiFinder, Bikel et al. 1999)."""

    rare: Annotated[int, Ge(1)] = 2
    smoothing: Annotated[float, Gt(0)] = 1.0
    scheme: Literal["IOBES", "BIO"] = "IOBES"

    def __str__(self) -> str:
        return "A hidden Markov model with word classes"
