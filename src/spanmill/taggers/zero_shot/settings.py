from dataclasses import dataclass, field
from typing import Annotated, Literal

from annotated_types import Ge, Interval

from spanmill.family import FamilySettings
from spanmill.neural.settings import name_and_revision


@dataclass(frozen=True, kw_only=True)
class Settings(FamilySettings):
    """Types from their descriptions: a masked language model completes patterns after Hearst (1992)
    with examples, and a phrase gets the type whose examples are nearest in an encoder's states."""

    types: dict[str, str | None] = field(default_factory=dict)  # with descriptions; or else the corpus's
    encoder: str
    revision: str | None = None
    layers: Annotated[int, Ge(1)] = 4  # the last ones of a sentence encoder blur words into their sentence
    masked_lm: str  # a cased one, with an optional @revision
    threshold: Annotated[float, Interval(gt=0, lt=1)] = 0.26  # the least similarity of a mention
    precision: Literal["auto", "bf16", "fp32"] = "auto"

    def packages(self) -> dict[str, str]:
        return {"torch": "torch", "transformers": "transformers"}

    def paths(self) -> list[str | None]:
        return [self.encoder, name_and_revision(self.masked_lm)[0]]

    def uses_gpu(self) -> bool:
        return True

    def is_ready_made(self) -> bool:
        return True

    def reads_descriptions(self) -> bool:
        return not self.types

    def needs_labels(self) -> bool:
        return False

    def reads_unlabelled(self) -> bool:
        return False

    def __str__(self) -> str:
        encoder, masked_lm = (str(name).rstrip("/").rpartition("/")[2] for name in self.paths())
        return f"Zero-shot on {encoder}, with examples from {masked_lm}"
