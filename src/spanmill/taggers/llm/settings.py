import re
from dataclasses import dataclass, field
from typing import Annotated, Literal

from annotated_types import Ge

from spanmill.errors import SpanmillError
from spanmill.family import FamilySettings
from spanmill.taggers.llm.endpoint import read_endpoint

_STYLES = {"json": "JSON", "markers": "GPT-NER", "definitions": "PromptNER", "code": "code-style"}


@dataclass(frozen=True, kw_only=True)
class Settings(FamilySettings):
    """A prompted chat model. Settings travel with a model, so addresses and caps are not among them."""

    model: str | None = None  # as the endpoint knows it; if `local`, a Hub id or a folder
    style: Literal["json", "markers", "definitions", "code"] = "json"
    verify: bool | None = None  # ask again about each mention; by default with markers alone
    shots: Annotated[int, Ge(0)] = 0
    examples: Literal["random", "nearest"] = "random"
    descriptions: dict[str, str] = field(default_factory=dict)
    window: Annotated[int, Ge(16)] = 128  # in words
    reply_tokens: Annotated[int, Ge(1)] = 1024

    endpoint: str = "llm"  # the NAME in SPANMILL_NAME_URL
    temperature: Annotated[float, Ge(0)] | None = 0.0
    send_schema: bool = True
    limit_field: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"

    local: bool = False
    revision: str | None = None
    dtype: Literal["float32", "bfloat16"] = "float32"
    batch_size: Annotated[int, Ge(1)] = 16

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z]\w*", self.endpoint, re.ASCII):
            raise ValueError(
                "`endpoint` is a name such as `llm`, since a model must not choose where text goes. "
                "Leave it out, and run `export SPANMILL_LLM_URL=ADDRESS`."
            )
        if self.local and self.temperature:
            raise ValueError("a local model decodes greedily. Leave `temperature` out.")

    def verifies(self) -> bool:
        return self.style == "markers" if self.verify is None else self.verify

    def packages(self) -> dict[str, str]:
        return {"torch": "torch", "transformers": "transformers"} if self.local else {}

    def obstacle(self) -> str | None:
        missing = [super().obstacle()]
        if not self.model:
            missing.append("set `model` (`--set model=NAME`); for a Hub id or a folder, also `local=true`.")
        if not self.local:
            try:
                read_endpoint(self.endpoint)
            except SpanmillError as error:
                missing.append(str(error))
        return " Also ".join(filter(None, missing)) or None

    def paths(self) -> list[str | None]:
        return [self.model] if self.local else []

    def uses_gpu(self) -> bool:
        return self.local

    def is_timed(self) -> bool:
        return False

    def reads_descriptions(self) -> bool:
        return True

    def __str__(self) -> str:
        name = (self.model or "A language model").rstrip("/").rpartition("/")[2]
        shots = f"{self.shots}-shot ({self.examples})" if self.shots else "zero-shot"
        verified = ", self-verified" if self.verifies() else ""
        return f"{name}, {_STYLES[self.style]} prompts, {shots}{verified}"
