from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge

from spanmill.family import FamilySettings

_FEW_TYPES = 12


@dataclass(frozen=True, kw_only=True)
class Settings(FamilySettings):
    """A linear-chain CRF (Lafferty et al. 2001) on word features, trained by CRFsuite's L-BFGS."""

    c1: Annotated[float, Ge(0)] = 0.02
    c2: Annotated[float, Ge(0)] = 0.1
    iterations: Annotated[int, Ge(1)] = 100
    scheme: Literal["auto", "IOBES", "BIO"] = "auto"

    def scheme_for(self, types: int) -> str:
        """Training time grows with the square of the number of tags, and BIO has half as many."""
        if self.scheme != "auto":
            return self.scheme
        return "IOBES" if types <= _FEW_TYPES else "BIO"

    def packages(self) -> dict[str, str]:
        return {"pycrfsuite": "python-crfsuite"}

    def __str__(self) -> str:
        return "CRFsuite on word, affix and shape features"
