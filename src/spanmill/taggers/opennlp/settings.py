from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge

from spanmill.family import FamilySettings
from spanmill.java.jars import Jar

JAR = Jar(
    "OpenNLP",
    "SPANMILL_OPENNLP_JAR",
    "run `sudo apt-get install opennlp default-jre-headless`, "
    "or set SPANMILL_OPENNLP_JAR to an opennlp-tools jar.",
    default="/usr/share/java/opennlp-tools.jar",
)


@dataclass(frozen=True, kw_only=True)
class Settings(FamilySettings):
    """Apache OpenNLP's name finder with its default features, as one model for all types."""

    algorithm: Literal["MAXENT", "PERCEPTRON"] = "MAXENT"
    iterations: Annotated[int, Ge(1)] = 300
    cutoff: Annotated[int, Ge(0)] = 0  # rarer features are dropped

    def obstacle(self) -> str | None:
        return JAR.obstacle()

    def versions(self) -> dict[str, str]:
        return JAR.versions()

    def __str__(self) -> str:
        return f"Apache OpenNLP, {'perceptron' if self.algorithm == 'PERCEPTRON' else 'maximum entropy'}"
