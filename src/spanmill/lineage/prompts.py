"""What a language model was asked about an entity's sentence, and what it replied.

Prompts may show training sentences, so no output holds them. They are built again from the model's folder,
and their replies come from this machine's cache.
"""

from dataclasses import dataclass
from typing import Any

from spanmill.lineage.graph import Lineage
from spanmill.lineage.reopening import open_model
from spanmill.models.texts import sentence_at


@dataclass(frozen=True)
class Exchange:
    prompt: list[dict[str, str]]  # chat messages
    reply: str | None  # None if the cache lacks it


def exchanges(model: Lineage, text: str, start: int) -> list[Exchange]:
    origin = open_model(model)
    spec, style = origin.spec(), origin.manifest.style
    tagger: Any = spec.tagger_class().load(spec.settings, origin.folder, 1)  # type: ignore[arg-type]
    recalled = tagger.recall(sentence_at(start, text, tagger, style))
    return [Exchange(prompt.messages(), reply and reply.text) for prompt, reply in recalled]
