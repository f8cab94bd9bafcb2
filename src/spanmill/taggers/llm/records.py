"""What passes between the prompts, the cache and a language model."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Prompt:
    instructions: str
    turns: tuple[str, ...]  # a question and its answer for each example, then the real question
    schema: str | None = None  # JSON that describes the reply

    def messages(self) -> list[dict[str, str]]:
        turns = [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(self.turns)]
        return [{"role": "system", "content": self.instructions}, *turns]


@dataclass(frozen=True, slots=True, kw_only=True)
class Reply:
    text: str
    prompt_tokens: int = 0  # 0 where a server does not say
    reply_tokens: int = 0
    cut: bool = False  # it reached the limit
    refused: bool = False


class Mention(NamedTuple):
    """As a reply gives it."""

    text: str
    label: str
    offset: int | None = None  # in the squashed sentence, where the reply shows a place


class Reading(NamedTuple):
    mentions: list[Mention]  # all that could be read
    parsed: bool  # the whole reply had the form that was asked for
