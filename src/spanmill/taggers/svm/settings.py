from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Gt

from spanmill.family import FamilySettings


@dataclass(frozen=True, kw_only=True)
class Settings(FamilySettings):
    """A support vector machine for each tag, with a search for legal tags (Isozaki and Kazawa 2002)."""

    cost: Annotated[float, Gt(0)] = 0.1
    scheme: Literal["IOBES", "BIO"] = "IOBES"

    def packages(self) -> dict[str, str]:
        return {"sklearn": "scikit-learn"}

    def __str__(self) -> str:
        return "Linear SVMs on word, affix and shape features"
