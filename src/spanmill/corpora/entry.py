"""A corpus as params.yaml lists it."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

from annotated_types import Ge

from spanmill.formats.options import ReadOptions, Unit


@dataclass(frozen=True, kw_only=True)
class CorpusEntry:
    """A catalogue corpus needs none of these. A user's own corpus needs `path`."""

    path: str | None = None  # a file or folder; under a catalogue name, the user's own copy of that corpus
    accept_terms: bool = False  # lets a licensed corpus be downloaded
    tag_column: int | str | None = None
    offsets: Unit | None = None
    assume_complete: bool = False
    train_sentences: Annotated[int, Ge(1)] | None = None  # train on a fixed sample of this size
    test_sentences: Annotated[int, Ge(1)] | None = None  # a study scores a fixed sample of this size
    title: str | None = None
    licence: str | None = None
    note: str | None = None
    descriptions: dict[str, str] = field(default_factory=dict)  # of its types, for prompts

    def read_options(self, given: ReadOptions) -> ReadOptions:
        """What a caller gives wins over the entry."""
        unset = {name: own for name, own in self.reading().items() if not getattr(given, name)}
        return replace(given, **unset)

    def reading(self) -> dict[str, Any]:
        """The settings that decide how its files are read."""
        return {name: getattr(self, name) for name in ("tag_column", "offsets", "assume_complete")}

    def samples(self) -> dict[str, int]:
        """The most sentences that a study takes of each split, where it does not take all."""
        sizes = {"train": self.train_sentences, "test": self.test_sentences}
        return {split: size for split, size in sizes.items() if size}

    def own_files(self, workspace: Path) -> Path | None:
        return workspace / Path(self.path).expanduser() if self.path else None
