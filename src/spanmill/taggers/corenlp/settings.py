from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge, Gt

from spanmill.family import FamilySettings
from spanmill.java.jars import Jar

JAR = Jar(
    "CoreNLP",
    "SPANMILL_CORENLP_JAR",
    "download Stanford CoreNLP (GPL) from https://stanfordnlp.github.io/CoreNLP/, "
    "and run `export SPANMILL_CORENLP_JAR=/path/to/stanford-corenlp-4.5.10.jar`.",
)


@dataclass(frozen=True, kw_only=True)
class Settings(FamilySettings):
    """Stanford's CRF (Finkel et al. 2005), with the features of its English CoNLL model."""

    sigma: Annotated[float, Gt(0)] = 20.0  # of the Gaussian prior; less is a stronger penalty
    iterations: Annotated[int, Ge(1)] | None = None  # of L-BFGS; by default, until it converges
    scheme: Literal["BIO", "IO"] = "BIO"

    def obstacle(self) -> str | None:
        return JAR.obstacle()

    def versions(self) -> dict[str, str]:
        return JAR.versions()

    def __str__(self) -> str:
        return "Stanford CoreNLP's CRF, without word clusters"
