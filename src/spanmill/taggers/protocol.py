"""What every family provides.

A family is a folder here. Its `settings.py` has a frozen dataclass `Settings` and imports nothing heavy.
Its `tagger.py` has a class `Tagger` that meets the protocol below.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol, Self

from spanmill.runs import Run
from spanmill.spans import Sentence, Span
from spanmill.tables import Examples


class Tagger(Protocol):
    @classmethod
    def train(cls, settings: Any, train: Examples, validation: Examples, run: Run) -> Self:
        """Learn from `train`. The same arguments on one machine give the same model."""

    @classmethod
    def load(cls, settings: Any, folder: Path, threads: int) -> Self: ...

    def save(self, folder: Path) -> None:
        """Write into an existing folder. No time, path or host name goes in."""

    def tag(self, sentences: Sequence[Sentence]) -> list[tuple[Span, ...]]:
        """The spans of each sentence, in input order, with scores if the family has them."""
