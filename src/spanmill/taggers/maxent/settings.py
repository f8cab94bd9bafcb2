from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge, Gt

from spanmill.family import FamilySettings


@dataclass(frozen=True, kw_only=True)
class Settings(FamilySettings):
    """A maximum-entropy classifier of tokens with a search for legal tags (MENE, Borthwick et al. 1998)."""

    cost: Annotated[float, Gt(0)] = 5.0
    epochs: Annotated[int, Ge(1)] = 10
    scheme: Literal["IOBES", "BIO"] = "IOBES"

    def packages(self) -> dict[str, str]:
        return {"sklearn": "scikit-learn"}

    def __str__(self) -> str:
        return "Maximum entropy on word, affix and shape features"
