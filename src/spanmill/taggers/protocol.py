"""What every family provides.

A family is a folder here. Its `settings.py` has a frozen dataclass `Settings`, which extends
`FamilySettings`, and imports nothing heavy. Its `tagger.py` has a class `Tagger` that meets the protocol.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, Self, runtime_checkable

from spanmill.chain import Chains
from spanmill.runs import Run
from spanmill.spans import Sentence, Span, SpanArray
from spanmill.tables import Examples

if TYPE_CHECKING:
    from spanmill.engine.tagging import EncoderTagger


class Tags(Protocol):
    def tag(self, sentences: Sequence[Sentence]) -> list[tuple[Span, ...]]:
        """The spans of each sentence, in input order, with scores if the family has them."""


class Tagger(Tags, Protocol):
    @classmethod
    def train(cls, settings: Any, train: Examples, validation: Examples, run: Run) -> Self:
        """Learn from `train`. The same arguments on one machine give the same model."""

    @classmethod
    def load(cls, settings: Any, folder: Path, threads: int) -> Self: ...

    def save(self, folder: Path) -> None:
        """Write into an existing folder. No time, path or host name goes in."""


@runtime_checkable
class Student(Tags, Protocol):
    """A tagger that knows how sure it is of each sentence can be the first tier of a cascade."""

    def weigh(self, sentences: Sequence[Sentence]) -> Chains: ...


class Encoder(Tagger, Protocol):
    """What a family with a `precision` setting adds, so that other back ends can run its models."""

    def engine(self) -> "EncoderTagger": ...

    def parts(self) -> tuple[Any, ...]:
        """The arguments of `neural.bert_weights`."""


def counts_of(tagger: Tags) -> dict[str, int]:
    """A tagger that has something to own up to, such as replies that did not parse, has a method `counts`."""
    return getattr(tagger, "counts", dict)()


def tag_for_scoring(tagger: Tags, sentences: Sequence[Sentence]) -> list[tuple[Span, ...]]:
    """A tagger that can make mentions up has a method of this name, which adds them as `NOT_IN_TEXT`."""
    return getattr(tagger, "tag_for_scoring", tagger.tag)(sentences)


def predict(tagger: Tags, examples: Examples) -> SpanArray:
    """Tag labelled sentences without showing the tagger their labels."""
    return SpanArray.from_spans(tag_for_scoring(tagger, examples.sentences()), examples.bounds)
