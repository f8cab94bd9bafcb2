import re
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Annotated, NamedTuple

from annotated_types import Ge, Gt, MinLen

from spanmill.family import FamilySettings
from spanmill.files import digest, digest_json
from spanmill.taggers.flair.environment import PROGRAM, installed_versions, missing_environment

_EMBEDDING = re.compile(r"characters|words|(vectors|flair|transformer):.+")


class Embedding(NamedTuple):
    kind: str
    source: str  # a name, a path or a Hub id; empty for what is learned from the corpus alone
    revision: str | None


@dataclass(frozen=True, kw_only=True)
class Settings(FamilySettings):
    """Flair's LSTM-CRF on stacked embeddings (Akbik et al. 2018), trained by its annealed SGD."""

    embeddings: Annotated[list[str], MinLen(1)] = field(default_factory=lambda: ["words", "characters"])
    hidden_size: Annotated[int, Ge(1)] = 256
    learning_rate: Annotated[float, Gt(0)] = 0.1
    batch_size: Annotated[int, Ge(1)] = 32  # in sentences
    epochs: Annotated[int, Ge(1)] = 100
    patience: Annotated[int, Ge(0)] = 3  # epochs without gain that pass before the rate is halved
    cache_embeddings: bool = True  # holds the frozen embeddings of every word in memory between epochs

    def __post_init__(self) -> None:
        for name in self.embeddings:
            if not _EMBEDDING.fullmatch(name):
                raise ValueError(
                    f"embeddings: {name!r} is none of characters, words, vectors:NAME, flair:NAME and "
                    "transformer:NAME. Write, for example, vectors:glove or flair:news-forward."
                )

    def stack(self) -> list[Embedding]:
        return [_parse(name) for name in self.embeddings]

    def obstacle(self) -> str | None:
        return missing_environment()

    def paths(self) -> list[str | None]:
        return [embedding.source for embedding in self.stack()]

    def versions(self) -> dict[str, str]:
        program = digest_json([digest(file) for file in sorted(PROGRAM.glob("*.py"))])
        return installed_versions() | {"program": program}

    def uses_gpu(self) -> bool:
        return True

    def __str__(self) -> str:
        names = (PurePath(source).name or kind for kind, source, _ in self.stack())
        return f"Flair LSTM-CRF on embeddings: {' + '.join(names)}"


def _parse(name: str) -> Embedding:
    kind, _, source = name.partition(":")
    if kind == "transformer" and (pinned := re.fullmatch(r"([\w./-]+)@([\w.-]+)", source)):
        return Embedding(kind, pinned[1], pinned[2])
    return Embedding(kind, source, None)
