"""Where text goes, and what that may cost. Only the user's environment says so, never a file."""

import os
from base64 import b64encode
from dataclasses import dataclass, field, fields
from typing import Annotated
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from annotated_types import Ge, Gt

from spanmill.errors import SpanmillError
from spanmill.parsing import parse

DEFAULT_MAX_TOKENS = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    """Each field after `prefix` is a variable: `url` is SPANMILL_LLM_URL."""

    prefix: str
    url: str = field(repr=False)
    key: str = field(default="", repr=False)
    proxy: str = field(default="", repr=False)
    max_tokens: Annotated[int, Ge(0)] | None = None
    max_cost: Annotated[float, Ge(0)] | None = None
    prompt_price: Annotated[float, Ge(0)] | None = None  # of a million tokens
    reply_price: Annotated[float, Ge(0)] | None = None
    concurrency: Annotated[int, Ge(1)] = 4
    requests_per_minute: Annotated[float, Gt(0)] | None = None
    retries: Annotated[int, Ge(0)] = 6
    timeout: Annotated[float, Gt(0)] = 300

    def __post_init__(self) -> None:
        # No message repeats a value, which may be a secret.
        for name, address in (("URL", self.url), ("PROXY", self.proxy)):
            if address and not _is_address(address):
                raise ValueError(f"{name} must be like https://host/v1, with any password percent-encoded.")
        if not (self.key.isascii() and self.key.isprintable()):
            raise ValueError("KEY holds a character that no key has. Copy it again.")
        if self.key and urlsplit(self.url).username is not None:
            raise ValueError("a request has room for KEY or for a user in URL. Remove one.")
        if self.max_cost is not None and None in (self.prompt_price, self.reply_price):
            raise ValueError("MAX_COST needs PROMPT_PRICE and REPLY_PRICE, each for a million tokens.")

    @property
    def host(self) -> str:
        """All of the address that a message shows."""
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"

    @property
    def address(self) -> str:
        """Without the credentials and the query."""
        path = urlsplit(self.url).path.rstrip("/").removesuffix("/chat/completions")
        return f"{self.host}{path}/chat/completions"

    @property
    def token_cap(self) -> int | None:
        uncapped = self.max_tokens is None and self.max_cost is None
        return DEFAULT_MAX_TOKENS if uncapped else self.max_tokens

    def cost(self, prompt_tokens: int, reply_tokens: int) -> float:
        return (prompt_tokens * (self.prompt_price or 0) + reply_tokens * (self.reply_price or 0)) / 1e6

    def authorization(self) -> dict[str, str]:
        if basic := _basic(urlsplit(self.url)):
            return {"Authorization": f"Basic {basic}"}
        return {"Authorization": f"Bearer {self.key}"} if self.key else {}

    def hide(self, text: str, shortest: int = 1) -> str:
        """Take the secrets out of what a server said."""
        secrets = [self.key]
        for parts in map(urlsplit, (self.url, self.proxy)):
            given = [parts.password or parts.username or "", *(v for _, v in parse_qsl(parts.query))]
            secrets += [*given, *map(unquote, given), parts.query, _basic(parts)]
        for secret in sorted(secrets, key=len, reverse=True):
            text = text.replace(secret, "***") if len(secret) >= shortest else text
        return text


def read_endpoint(name: str) -> Endpoint:
    prefix = f"SPANMILL_{name.upper()}_"
    values = {f.name: os.environ.get(prefix + f.name.upper(), "").strip() for f in fields(Endpoint)}
    if not values["url"]:
        raise SpanmillError(
            f"run `export {prefix}URL=ADDRESS` with the OpenAI-compatible endpoint that may see your text, "
            f"and export {prefix}KEY if it needs a key."
        )
    given = {key: value for key, value in values.items() if value}
    return parse(Endpoint, given | {"prefix": prefix}, f"{prefix}*")


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        named = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    # A raw / or ? in a password makes a host of the user's name.
    plain = url.isascii() and url.isprintable() and "@" not in parts.path + parts.query + parts.fragment
    return named and plain and parts.scheme in ("http", "https")


def _basic(parts: SplitResult) -> str:
    if parts.username is None:
        return ""
    return b64encode(f"{unquote(parts.username)}:{unquote(parts.password or '')}".encode()).decode()
