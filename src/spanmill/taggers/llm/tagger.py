"""Nothing is trained. A model is the descriptions of the types, and the examples that prompts may show."""

import logging
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Self

import numpy as np

from spanmill.engine.windows import Window, cut_windows
from spanmill.files import read_json, write_json
from spanmill.parsing import parse
from spanmill.runs import Run
from spanmill.spans import NOT_IN_TEXT, Sentence, Span, SpanArray, bounds_of
from spanmill.tables import Examples
from spanmill.taggers.llm.alignment import shown, squash
from spanmill.taggers.llm.asking import ALWAYS_SHOWN, Asker, Recaller
from spanmill.taggers.llm.examples import Example, candidates, draw
from spanmill.taggers.llm.finding import Finder, Found, flattened
from spanmill.taggers.llm.local import WEIGHTS, Local, find_weights
from spanmill.taggers.llm.records import Prompt, Reply
from spanmill.taggers.llm.remote import Remote
from spanmill.taggers.llm.settings import Settings

log = logging.getLogger(__name__)

_FILE = "prompts.json"
_WINDOWS_AT_ONCE = 1000


@dataclass(frozen=True, kw_only=True)
class _Saved:
    types: dict[str, str]
    seed: int
    examples: list[tuple[tuple[str, ...], list[tuple[int, int, str]]]]  # words, and spans in them


class Tagger:
    def __init__(self, settings: Settings, saved: _Saved, weights: Path | None, threads: int) -> None:
        self.settings, self.saved = settings, saved
        self.asker = Asker(Local(settings, weights, threads) if weights else Remote(settings, saved.seed))
        examples = [Example(words, tuple(Span(*span) for span in spans)) for words, spans in saved.examples]
        self.finder = Finder(settings, saved.types, examples, self.asker)

    @classmethod
    def train(cls, settings: Settings, train: Examples, validation: Examples, run: Run) -> Self:
        descriptions = run.descriptions | settings.descriptions
        types = {label: " ".join(descriptions.get(label, "").split()) for label in train.span_array.counts()}
        if bare := [label for label, description in types.items() if not description]:
            log.info("Prompts only name these types, which have no `descriptions`: %s", ", ".join(bare))
        pool = candidates(train, settings.window) if settings.shots else []
        kept = pool if settings.examples == "nearest" else draw(pool, settings.shots, run.seed)
        examples = [(words, [(s.start, s.end, s.label) for s in spans]) for words, spans in kept]
        weights = find_weights(str(settings.model), settings.revision) if settings.local else None
        return cls(settings, _Saved(types=types, seed=run.seed, examples=examples), weights, run.threads)

    def tag(self, sentences: Sequence[Sentence]) -> list[tuple[Span, ...]]:
        found = self.tag_for_scoring(sentences)
        return [tuple(span for span in spans if span.label != NOT_IN_TEXT) for spans in found]

    def tag_for_scoring(self, sentences: Sequence[Sentence]) -> list[tuple[Span, ...]]:
        """With a false positive, on a last word, for each mention that the model made up."""
        words = [shown(token) for token in chain.from_iterable(sentence.tokens for sentence in sentences)]
        windows = cut_windows(sentences, np.arange(len(words) + 1), self.settings.window, context=0)
        windows = [window for window in windows if any(map(squash, words[window.start : window.end]))]
        real, invented = list[Span](), list[Span]()
        for (left, start, end, _), found in zip(windows, self._find(words, windows)):
            moved = (Span(left + span.start, left + span.end, span.label) for span in found.spans)
            real += (span for span in moved if start <= span.start < end)  # or else a neighbour has it whole
            invented += [Span(end - 1, end, NOT_IN_TEXT)] * found.invented
        joined = SpanArray.from_spans([[*flattened(real), *invented]], bounds_of([len(words)]))
        return replace(joined, bounds=bounds_of(len(sentence.tokens) for sentence in sentences)).to_spans()

    def _find(self, words: list[str], windows: list[Window]) -> list[Found]:
        found: list[Found] = []
        with self.asker.reporting():
            for first in range(0, len(windows), _WINDOWS_AT_ONCE):
                part = windows[first : first + _WINDOWS_AT_ONCE]
                found += self.finder.find([words[window.left : window.right] for window in part])
        return found

    def recall(self, sentence: Sentence) -> list[tuple[Prompt, Reply | None]]:
        """What was asked about this sentence, and answered. Nothing is sent."""
        twin = copy(self)
        twin.asker = recaller = Recaller(self.asker.source)
        twin.finder = Finder(self.settings, self.saved.types, self.finder.examples, recaller)
        twin.tag([sentence])
        return recaller.recalled

    def counts(self) -> dict[str, int]:
        """Of all that this object has tagged, whether or not the replies came from the cache."""
        return {name: count for name, count in self.asker.counts.items() if count or name in ALWAYS_SHOWN}

    def save(self, folder: Path) -> None:
        write_json(folder / _FILE, vars(self.saved))
        self.asker.source.save(folder)

    @classmethod
    def load(cls, settings: Settings, folder: Path, threads: int) -> Self:
        saved = parse(_Saved, read_json(folder / _FILE), str(folder / _FILE))
        return cls(settings, saved, folder / WEIGHTS if settings.local else None, threads)
