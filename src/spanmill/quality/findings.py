"""What a check reports, and the mentions that the checks share."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from spanmill.spans import Span
from spanmill.tables import Corpus, Examples

_CONTEXT_WORDS = 6
_WHERE = ("source", "line", "record_id", "annotator")


@dataclass(frozen=True)
class Place:
    split: str
    source: str
    line: int  # or record, counted from 1
    record_id: str | None  # in the annotation tool
    annotator: str | None
    context: str  # the words around it, with the mention in square brackets

    def __str__(self) -> str:
        names = [
            f"{kind} {name}" for kind, name in (("id", self.record_id), ("annotator", self.annotator)) if name
        ]
        return f"{self.source}:{self.line}" + (f" ({', '.join(names)})" if names else "")


@dataclass(frozen=True)
class Finding:
    message: str
    places: list[Place]  # where to look first


class Rows:
    """All splits of a corpus, end to end."""

    def __init__(self, corpus: Corpus) -> None:
        self.examples = Examples.concatenate(list(corpus.values()))
        self.splits = [split for split, examples in corpus.items() for _ in range(len(examples))]
        self.tokens: list[list[str]] = self.examples.table["tokens"].to_pylist()
        self.spans = self.examples.spans()
        self.facts = self.examples.table.select([*_WHERE, "doc_id"]).to_pydict()

    @cached_property
    def mentions(self) -> dict[tuple[str, ...], list[tuple[int, Span]]]:
        """The row and the span of each mention, by its words."""
        found: dict[tuple[str, ...], list[tuple[int, Span]]] = {}
        for row, spans in enumerate(self.spans):
            for span in spans:
                found.setdefault(tuple(self.tokens[row][span.start : span.end]), []).append((row, span))
        return found

    def quoted(self, row: int, span: Span) -> str:
        return quoted(self.tokens[row][span.start : span.end])

    def place(self, row: int, span: Span | None = None) -> Place:
        words = self.tokens[row]
        if span:
            before, after = words[: span.start][-_CONTEXT_WORDS:], words[span.end :][:_CONTEXT_WORDS]
            words = [*before, f"[{' '.join(words[span.start : span.end])}]", *after]
        context = " ".join(words if span else words[: 2 * _CONTEXT_WORDS])
        return Place(self.splits[row], **{name: self.facts[name][row] for name in _WHERE}, context=context)


def quoted(words: Iterable[str]) -> str:
    return f'"{" ".join(words)}"'


def by_weight(weighed: Iterable[tuple[float, Finding]]) -> list[Finding]:
    """The likeliest faults first."""
    return [finding for _, finding in sorted(weighed, key=lambda pair: -pair[0])]
