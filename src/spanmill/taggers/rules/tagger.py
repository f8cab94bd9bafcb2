"""A model is one rules file: the user's own text, and then what was learned."""

from collections.abc import Iterator, Sequence
from itertools import compress, pairwise
from pathlib import Path
from typing import Self

import numpy as np
import regex

from spanmill.files import read_text
from spanmill.runs import Run
from spanmill.schemes import OUTSIDE
from spanmill.sentences import split_sentences
from spanmill.spans import Ints, Sentence, Span
from spanmill.tables import Examples
from spanmill.taggers.rules.atoms import Atoms
from spanmill.taggers.rules.finders import Matches
from spanmill.taggers.rules.learning import learn
from spanmill.taggers.rules.matching import Matcher, Tokens, longest
from spanmill.taggers.rules.settings import Settings
from spanmill.taggers.rules.yaml_file import RulesFile, as_yaml

FILE = "rules.yaml"
_PARAGRAPH = 10_000  # characters; a longer one is cut where a sentence ends
_BLOCK = 1_000_000  # characters at once
_ENDS_PARAGRAPH = regex.compile(r"(?r)(?:\n[^\S\n]*\n|[\f\u2029])\s*")

Paragraph = tuple[int, list[int]]  # the number of its text, and the edges of its sentences there


class Tagger:
    def __init__(self, file: RulesFile) -> None:
        self.text, self.matcher = file.text, Matcher(file.rules)
        self.labels = sorted({rule.label for rule in file.rules} - {OUTSIDE})
        self._says = [(rule.label, None, rule.tier) for rule in self.matcher.rules]

    @classmethod
    def train(cls, settings: Settings, train: Examples, validation: Examples, run: Run) -> Self:
        if not settings.learn:
            return cls.ready_made(settings, run.threads)
        own = f"{cls.ready_made(settings, run.threads).text}\n" if settings.path else ""
        learned = as_yaml(learn(train, settings), train.span_array.counts())
        return cls(RulesFile(f"{own}--- # Learned from the training data\n{learned}", settings.path or FILE))

    @classmethod
    def ready_made(cls, settings: Settings, threads: int) -> Self:
        return cls._read(Path(settings.path or ""))

    @classmethod
    def load(cls, settings: Settings, folder: Path, threads: int) -> Self:
        return cls._read(folder / FILE)

    @classmethod
    def _read(cls, path: Path) -> Self:
        return cls(RulesFile(read_text(path), str(path)))

    def save(self, folder: Path) -> None:
        (folder / FILE).write_bytes(self.text.encode())

    def tag(self, sentences: Sequence[Sentence]) -> list[tuple[Span, ...]]:
        tokens = Tokens.of(sentences)
        found = tokens.counted_in_tokens(longest(tokens.matches(self.matcher)))
        return self._spans(found[:, ~self.matcher.forbids[found[2]]], tokens.bounds, tokens.bounds)

    def find(self, texts: Sequence[str]) -> Iterator[tuple[int, int, tuple[Span, ...]]]:
        """For each paragraph: the number of its text, its words, and spans in characters, also of type O."""
        for block in _blocks(texts):
            atoms = Atoms.of([texts[number][edges[0] : edges[-1]] for number, edges in block])
            zeros = atoms.origins[:-1] - np.array([edges[0] for _, edges in block])  # of their texts
            stops = [zero + edge for zero, (_, edges) in zip(zeros.tolist(), block) for edge in edges]
            first, after, rules = longest(self.matcher.matches(atoms, atoms.marked(np.array(stops))))
            found = np.stack([atoms.starts[first], atoms.ends[after - 1], rules])
            spans, words = self._spans(found, atoms.origins, zeros), np.diff(atoms.bounds).tolist()
            yield from compress(zip((number for number, _ in block), words, spans), words)

    def _spans(self, found: Matches, bounds: Ints, zeros: Ints) -> list[tuple[Span, ...]]:
        """Those between each two `bounds`, counted from its zero."""
        owners = np.searchsorted(bounds, found[0], "right") - 1
        found[:2] -= zeros[owners]
        flat = tuple(Span(start, end, *self._says[rule]) for start, end, rule in zip(*found.tolist()))
        return [flat[a:b] for a, b in pairwise(np.searchsorted(owners, np.arange(len(bounds))).tolist())]


def _blocks(texts: Sequence[str]) -> Iterator[list[Paragraph]]:
    block, size = [], 0
    for number, text in enumerate(texts):
        for edges in _paragraphs(text):
            block.append((number, edges))
            if (size := size + edges[-1] - edges[0]) >= _BLOCK:
                yield block
                block, size = [], 0
    if block:
        yield block


def _paragraphs(text: str) -> Iterator[list[int]]:
    """Not sentences, since a name such as `Univ. of Leeds` may seem to end one."""
    edges = [0]
    for start, end in split_sentences(text):
        edges.append(end)
        if end == len(text) or end - edges[0] >= _PARAGRAPH or _ENDS_PARAGRAPH.match(text, start, end):
            yield edges
            edges = [end]
