"""A model to tag with."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import overload

from spanmill.errors import SpanmillError
from spanmill.machine import usable_cores
from spanmill.models.backends import NATIVE, exact_backend, open_tagger
from spanmill.models.choosing import SAMPLE_CHARACTERS, choose_backend, remembered_backend
from spanmill.models.origin import Origin, find_model
from spanmill.models.overlay import tag_running_text
from spanmill.models.texts import Entity
from spanmill.spans import Sentence, Span
from spanmill.taggers.protocol import Tags

_WORTH_A_CHECK = 20_000  # characters


class Model:
    def __init__(
        self, origin: Origin, threads: int | None = None, *, exact: bool = False, native: Tags | None = None
    ) -> None:
        self.origin, self.manifest, self.exact = origin, origin.manifest, exact
        self.threads = threads or usable_cores()
        self.backend: str | None = exact_backend(origin) if exact else None  # of `tag`, once it is chosen
        self._taggers: dict[str, Tags] = {NATIVE: native} if native else {}

    @cached_property
    def tagger(self) -> Tags:
        """The model as its settings describe it. Evaluation uses this, so scores depend on no cache."""
        return self._on(exact_backend(self.origin) if self.exact else NATIVE)

    @overload
    def tag(self, texts: str) -> list[Entity]: ...  # type: ignore[overload-overlap]
    @overload
    def tag(self, texts: Iterable[str]) -> list[list[Entity]]: ...

    def tag(self, texts: str | Iterable[str]) -> list[Entity] | list[list[Entity]]:
        """The entities of one text, or of each of many. A text may have any length."""
        if isinstance(texts, str):
            return self.tag([texts])[0]
        given = list(texts)
        for number, text in enumerate(given):
            if not isinstance(text, str):
                raise SpanmillError(f"tag takes strings, but text {number} is {type(text).__name__}.")
        entities: list[list[Entity]] = [[] for _ in given]
        for part in tag_running_text(given, self._fastest(given), self.manifest.style):
            entities[part.number] += part.entities
        return entities

    def tag_tokens(self, sentences: Iterable[Sequence[str] | Sentence]) -> list[tuple[Span, ...]]:
        """The spans of sentences that are already split into tokens."""
        wrapped = [s if isinstance(s, Sentence) else Sentence(s) for s in sentences]
        if any(isinstance(sentence.tokens, str) for sentence in wrapped):
            raise SpanmillError("tag_tokens takes a list of tokens for each sentence. For text, use tag.")
        return self.tagger.tag(wrapped)

    def _fastest(self, texts: list[str]) -> Tags:
        if self.backend is None and (
            sum(map(len, texts)) >= _WORTH_A_CHECK or all(map(remembered_backend, self.origin.members))
        ):
            self.backend = choose_backend(self.origin, _sample(texts), self.threads)
        return self._on(self.backend or exact_backend(self.origin))

    def _on(self, backend: str) -> Tags:
        if backend not in self._taggers:
            self._taggers[backend] = open_tagger(self.origin, backend, self.threads)
        return self._taggers[backend]


def _sample(texts: list[str]) -> list[str]:
    chosen = texts[:: max(1, sum(map(len, texts)) // SAMPLE_CHARACTERS)]
    return [text[: max(2000, SAMPLE_CHARACTERS // len(chosen))] for text in chosen]


def load(model: str | Path, *, threads: int | None = None, exact: bool = False) -> Model:
    """A model's folder, a Hub id or an installed spaCy pipeline. By default it may use every core.

    `tag` moves to the fastest back end that has been checked against the full model, unless `exact`.
    """
    loaded = Model(find_model(model), threads, exact=exact)
    loaded.tag([])  # reads the weights now, so that a fault in them shows here
    return loaded
