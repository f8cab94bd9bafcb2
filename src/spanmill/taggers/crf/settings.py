from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge

from spanmill.family import FamilySettings


@dataclass(frozen=True, kw_only=True)
class Settings(FamilySettings):
    """A linear-chain CRF (Lafferty et al. 2001) on word features, trained by CRFsuite's L-BFGS."""

    c1: Annotated[float, Ge(0)] = 0.02
    c2: Annotated[float, Ge(0)] = 0.1
    iterations: Annotated[int, Ge(1)] = 100
    scheme: Literal["IOBES", "BIO"] = "IOBES"

    def packages(self) -> dict[str, str]:
        return {"pycrfsuite": "python-crfsuite"}

    def __str__(self) -> str:
        return "CRFsuite on word, affix and shape features"
