from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge

from spanmill.family import FamilySettings


@dataclass(frozen=True, kw_only=True)
class CrfsuiteSettings(FamilySettings):
    c1: Annotated[float, Ge(0)] = 0.02
    c2: Annotated[float, Ge(0)] = 0.1
    iterations: Annotated[int, Ge(1)] = 100
    scheme: Literal["IOBES", "BIO"] = "IOBES"

    def packages(self) -> dict[str, str]:
        return {"pycrfsuite": "python-crfsuite"}
