"""Asks a chat model in this process. Its weights are loaded only once a reply is not in the cache."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from spanmill.errors import SpanmillError
from spanmill.files import copy, digest
from spanmill.taggers.llm.cache import ReplyCache
from spanmill.taggers.llm.records import Prompt
from spanmill.taggers.llm.settings import Settings

if TYPE_CHECKING:
    from spanmill.taggers.llm.generation import Generator

WEIGHTS = "weights"
_FILES = ("*.json", "*.txt", "*.jinja", "*.model", "model*.safetensors")  # neither code nor pickles


class Local:
    def __init__(self, settings: Settings, folder: Path, threads: int) -> None:
        self.settings, self.folder, self.threads = settings, folder, threads
        self.files = sorted(file for pattern in _FILES for file in folder.glob(pattern))
        if not any(file.suffix == ".safetensors" for file in self.files):
            raise SpanmillError(f"{folder}: no model.safetensors here. Choose a model that has that format.")
        contents = {file.name: digest(file) for file in self.files}
        self.cache = ReplyCache([contents, settings.dtype, settings.reply_tokens])

    @cached_property
    def generator(self) -> "Generator":
        from spanmill.taggers.llm.generation import Generator

        return Generator(self.settings, self.folder, self.threads)

    def answer(self, prompts: Sequence[Prompt], advance: Callable[[int], object]) -> None:
        # A batch is fastest when its prompts begin alike and are equally long.
        ordered = sorted(prompts, key=lambda prompt: (prompt.instructions, sum(map(len, prompt.turns))))
        for first in range(0, len(ordered), self.settings.batch_size):
            batch = ordered[first : first + self.settings.batch_size]
            for prompt, reply in zip(batch, self.generator.replies(batch)):
                self.cache.put(prompt, reply)
            advance(len(batch))

    def summary(self) -> str:
        return ""

    def save(self, folder: Path) -> None:
        for file in self.files:
            copy(file, folder / WEIGHTS / file.name)


def find_weights(name: str, revision: str | None) -> Path:
    if Path(name).is_dir():
        return Path(name)

    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, revision=revision, allow_patterns=list(_FILES)))
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise SpanmillError(f"{name}: no such folder, and the Hub gave no such model. ({cause})") from None
