"""One chat-completion request, and what went wrong with it."""

import time
from contextlib import closing, suppress
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urlsplit

import httpx

from spanmill.errors import SpanmillError
from spanmill.taggers.llm.endpoint import Endpoint
from spanmill.taggers.llm.records import Reply

_SHORTEST_KEY = 12  # a stand-in such as "none" is no secret, and may well be a word of a reply


class Failure(SpanmillError):
    """`passing` if another try may succeed, after `wait` seconds if known. `free` if surely not billed."""

    def __init__(
        self, message: str, passing: bool = False, free: bool = False, wait: float | None = None
    ) -> None:
        super().__init__(message)
        self.passing, self.free, self.wait = passing, free, wait


class Connection:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint, self.reached = endpoint, False
        self.url = "?".join(filter(None, [endpoint.address, urlsplit(endpoint.url).query]))
        # Unlike a client, a bare transport logs no address, follows no redirect and ignores HTTP_PROXY.
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=endpoint.concurrency)
        self.transport = httpx.HTTPTransport(proxy=endpoint.proxy or None, limits=limits)

    def send(self, body: bytes) -> Reply:
        headers = {
            "Content-Type": "application/json",
            "User-Agent": "spanmill",
        } | self.endpoint.authorization()
        timeouts = {"timeout": httpx.Timeout(self.endpoint.timeout).as_dict()}
        try:
            request = httpx.Request("POST", self.url, headers=headers, content=body, extensions=timeouts)
            with closing(self.transport.handle_request(request)) as response:
                response.read()
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, httpx.InvalidURL) as error:
            remedy = f"Check the server, {self.endpoint.prefix}URL and {self.endpoint.prefix}PROXY."
            raise Failure(self._say("no connection", repr(error), remedy), self.reached, free=True) from None
        except httpx.HTTPError as error:
            remedy = f"If the server is slow, raise {self.endpoint.prefix}TIMEOUT."
            raise Failure(self._say("no reply", repr(error), remedy), passing=True) from None
        self.reached = True
        if not response.is_success:
            raise self._failure(response)
        try:
            return self._reply(response.json())
        except (ValueError, LookupError, TypeError, AttributeError):
            remedy = f"Check {self.endpoint.prefix}URL, which often ends in /v1."
            raise Failure(self._say("not a chat completion", response.text, remedy)) from None

    def _reply(self, content: Any) -> Reply:
        choice = content["choices"][0]
        message, finish = choice["message"], choice.get("finish_reason")
        text, refused = message.get("content"), bool(message.get("refusal")) or finish == "content_filter"
        if isinstance(text, list):
            text = "".join(part["text"] for part in text if part["type"] == "text")
        if finish in ("error", "abort") or not (isinstance(text, str) or refused or finish == "length"):
            raise ValueError("the server gave up")
        prompt_tokens, reply_tokens = _usage(content.get("usage"))
        return Reply(
            text=self.endpoint.hide(text or "", _SHORTEST_KEY),
            prompt_tokens=prompt_tokens,
            reply_tokens=reply_tokens,
            cut=finish == "length",
            refused=refused,
        )

    def _failure(self, response: httpx.Response) -> Failure:
        status, prefix, said = response.status_code, self.endpoint.prefix, response.text
        passing = status in (408, 429) or status >= 500
        if status in (401, 403):
            said, remedy = "", f"Check {prefix}KEY."  # such answers quote parts of the key
        elif status < 400:
            said, remedy = "", f"Redirects are not followed. Put the final address in {prefix}URL."
        elif status == 429:
            remedy = f"Check your quota, or set {prefix}REQUESTS_PER_MINUTE."
        elif passing:
            remedy = "Run again later."
        else:
            remedy = f"Check {prefix}URL, `model`, `shots`, `send_schema`, `temperature` and `limit_field`."
        # Behind any other 5xx, the model may have done its work.
        free = status < 500 or status in (503, 529)
        return Failure(self._say(f"status {status}", said, remedy), passing, free, _retry_after(response))

    def _say(self, cause: str, detail: str, remedy: str) -> str:
        detail = "".join(filter(str.isprintable, " ".join(self.endpoint.hide(detail).split())))[:300]
        return f"{self.endpoint.host}: {cause}{f' ({detail})' if detail else ''}. {remedy}"


def _usage(usage: Any) -> tuple[int, int]:
    match usage:
        case {"prompt_tokens": int(prompt), "completion_tokens": int(reply)} if prompt > 0 and reply >= 0:
            # Some servers count a model's reasoning in the total alone.
            return prompt, max(reply, (usage.get("total_tokens") or 0) - prompt)
    return 0, 0


def _retry_after(response: httpx.Response) -> float | None:
    value = response.headers.get("Retry-After", "")
    with suppress(ValueError):
        return max(0.0, float(value))
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    return None
