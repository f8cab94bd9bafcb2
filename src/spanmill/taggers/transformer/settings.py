from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge, Interval

from spanmill.neural.schedule import Schedule
from spanmill.neural.settings import EncoderSettings


@dataclass(frozen=True, kw_only=True)
class Settings(Schedule, EncoderSettings):
    """A fine-tuned encoder that tags each word by its first piece (Devlin et al. 2019)."""

    min_updates: Annotated[int, Ge(0)] = 250
    precision: Literal["auto", "bf16", "fp32"] = "auto"
    head: Literal["softmax", "crf"] = "softmax"
    scheme: Literal["IOBES", "BIO"] = "IOBES"
    context: Annotated[int, Ge(0)] = 0  # pieces of the document on each side (Schweter and Akbik 2020)
    dropout: Annotated[float, Interval(ge=0, lt=1)] = 0.1
    frozen_layers: Annotated[int, Ge(0)] = 0  # the lowest, which change least and cost as much as the rest
    train_embeddings: bool = False  # the table of pieces, which costs much time and seldom helps
    mask_entities: Annotated[float, Interval(ge=0, le=1)] = 0.0  # the share of mentions hidden in training

    def __str__(self) -> str:
        context = ", document context" if self.context else ""
        masked = f", {self.mask_entities:.0%} of entities masked" if self.mask_entities else ""
        return f"{self.source_name()}, fine-tuned, {self.head} head{context}{masked}"
