"""The settings that say which pretrained weights a model starts from. Imports no torch."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from annotated_types import Ge

from spanmill.family import FamilySettings


def name_and_revision(source: str) -> tuple[str, str | None]:
    """Of a Hub id with an optional @commit. An @ in a folder's path is part of the path."""
    name, _, revision = source.partition("@")
    return (source, None) if Path(source).exists() else (name, revision or None)


@dataclass(frozen=True, kw_only=True)
class EncoderSettings(FamilySettings):
    encoder: str  # a Hub id or a folder
    revision: str | None = None  # the Hub commit of the base weights
    start_from: str | None = None  # a trained model in place of those two: a folder, or a Hub id[@commit]
    window: Annotated[int, Ge(16)] = 256  # in pieces; longer sentences are read in overlapping windows

    def source(self) -> tuple[str, str | None]:
        """The weights' name and revision."""
        return name_and_revision(self.start_from) if self.start_from else (self.encoder, self.revision)

    def source_name(self) -> str:
        return Path(self.source()[0]).name

    def packages(self) -> dict[str, str]:
        return {"torch": "torch", "transformers": "transformers"}

    def paths(self) -> list[str | None]:
        return [self.source()[0]]

    def uses_gpu(self) -> bool:
        return True
