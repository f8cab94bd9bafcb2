from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from annotated_types import Ge, Gt, Interval

from spanmill.family import FamilySettings, installed_version, missing_pipeline


@dataclass(frozen=True, kw_only=True)
class Settings(FamilySettings):
    """spaCy's transition-based recogniser. By default it reads hash embeddings, as in en_core_web_sm."""

    vectors: str | None = None  # a pipeline or its folder, whose static vectors it reads as well
    encoder: str | None = None  # a Hub id or a folder, to fine-tune and read instead
    revision: str | None = None  # the Hub commit of the encoder
    pipeline: str | None = None  # an installed pipeline or its folder, to use as it is instead
    language: str = "en"
    epochs: Annotated[int, Ge(1)] = 20
    patience: Annotated[int, Ge(1)] = 5  # evaluations, about one an epoch, without a better validation F1
    dropout: Annotated[float, Interval(ge=0, lt=1)] = 0.1
    learning_rate: Annotated[float, Gt(0)] | None = None  # spaCy's: 0.001, or 0.00005 with an encoder
    batch_size: Annotated[int, Ge(1)] | None = None  # in words. spaCy's: 100 to 1,000, or 2,000

    def __post_init__(self) -> None:
        if len(given := [key for key in ("vectors", "encoder", "pipeline") if getattr(self, key)]) > 1:
            raise ValueError(f"{' and '.join(given)} exclude each other. Set all but one to null.")

    def packages(self) -> dict[str, str]:
        return {"spacy": "spacy"} | ({"spacy_transformers": "spacy-transformers"} if self.encoder else {})

    def obstacle(self) -> str | None:
        return missing_pipeline(self.pipeline or self.vectors) or self.loading_obstacle()

    def loading_obstacle(self) -> str | None:
        """A saved model has its own copy of the vectors or the pipeline."""
        return super().obstacle()

    def paths(self) -> list[str | None]:
        return [self.pipeline, self.vectors, self.encoder]

    def versions(self) -> dict[str, str]:
        return installed_version("spacy-transformers" if self.encoder else self.pipeline or self.vectors)

    def uses_gpu(self) -> bool:
        return bool(self.encoder)

    def is_ready_made(self) -> bool:
        return bool(self.pipeline)

    def __str__(self) -> str:
        if self.pipeline:
            return f"{Path(self.pipeline).name}, ready-made"
        if self.encoder:
            return f"spaCy's recogniser over {Path(self.encoder).name}, fine-tuned"
        if self.vectors:
            return f"spaCy's CNN over the vectors of {Path(self.vectors).name}"
        return "spaCy's small CNN, trained from scratch"
