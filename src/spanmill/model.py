"""A trained model: a folder with a manifest and a family's own files."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Any, overload

from safetensors import SafetensorError

from spanmill.catalog import parse_tagger
from spanmill.errors import SpanmillError
from spanmill.files import read_json, write_json
from spanmill.parsing import parse
from spanmill.runs import usable_cores
from spanmill.spans import Sentence, Span, SpanArray
from spanmill.tables import Examples
from spanmill.taggers.protocol import Tagger
from spanmill.words import split_sentences

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
_TEXTS_AT_ONCE = 2000


@dataclass(frozen=True, kw_only=True)
class Manifest:
    format_version: int = FORMAT_VERSION
    tagger: str
    family: str
    settings: dict[str, Any]  # all of them, defaults included
    labels: list[str]
    seed: int
    threads: int
    validation_f1: float
    inputs: str  # a digest of all that training depended on

    def write(self, folder: Path) -> None:
        write_json(folder / MANIFEST, asdict(self))


@dataclass(frozen=True, slots=True)
class Entity:
    """A mention in a text. Offsets count code points, and `text` is always `source[start:end]`."""

    start: int
    end: int
    text: str
    label: str
    score: float | None


@dataclass(frozen=True)
class Model:
    manifest: Manifest
    tagger: Tagger

    @overload
    def tag(self, texts: str) -> list[Entity]: ...  # type: ignore[overload-overlap]
    @overload
    def tag(self, texts: Iterable[str]) -> list[list[Entity]]: ...

    def tag(self, texts: str | Iterable[str]) -> list[Entity] | list[list[Entity]]:
        """The entities of one text, or of each of many. A text may have any length."""
        if isinstance(texts, str):
            return self._tag_texts([texts])[0]
        remaining, entities = iter(texts), []
        while batch := list(islice(remaining, _TEXTS_AT_ONCE)):
            entities += self._tag_texts(batch)
        return entities

    def tag_tokens(self, sentences: Iterable[Sequence[str] | Sentence]) -> list[tuple[Span, ...]]:
        """The spans of sentences that are already split into tokens."""
        wrapped = [s if isinstance(s, Sentence) else Sentence(s) for s in sentences]
        if any(isinstance(sentence.tokens, str) for sentence in wrapped):
            raise SpanmillError("tag_tokens takes a list of tokens for each sentence. For text, use tag.")
        return self.tagger.tag(wrapped)

    def _tag_texts(self, texts: list[str]) -> list[list[Entity]]:
        split = [(number, words) for number, text in enumerate(texts) for words in split_sentences(text)]
        sentences = [Sentence([texts[n][start:end] for start, end in words], str(n)) for n, words in split]
        entities: list[list[Entity]] = [[] for _ in texts]
        for (number, words), spans in zip(split, self.tagger.tag(sentences)):
            for span in spans:
                start, end = words[span.start][0], words[span.end - 1][1]
                entities[number].append(Entity(start, end, texts[number][start:end], span.label, span.score))
        return entities


def predict(tagger: Tagger, examples: Examples) -> SpanArray:
    """Tag labelled sentences without showing the tagger their labels."""
    return SpanArray.from_spans(tagger.tag(examples.sentences()), examples.bounds)


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise SpanmillError(
            f"{folder}: no model here, since there is no {MANIFEST}. `spanmill train` makes one."
        )
    content = read_json(path)
    if isinstance(content, dict) and content.get("format_version", 0) > FORMAT_VERSION:
        raise SpanmillError(f"{folder}: written by a newer spanmill. Upgrade to load it.")
    return parse(Manifest, content, str(path))


def load(folder: str | Path, *, threads: int | None = None) -> Model:
    """Load a model that `train` or the pipeline wrote. By default it may use every core."""
    manifest = read_manifest(Path(folder))
    spec = parse_tagger(manifest.tagger, {"family": manifest.family, **manifest.settings}, str(folder))
    try:
        return Model(
            manifest, spec.tagger_class().load(spec.settings, Path(folder), threads or usable_cores())
        )
    except (OSError, SafetensorError) as error:
        raise SpanmillError(f"{folder}: the model is incomplete ({error}). Copy or train it again.") from None
