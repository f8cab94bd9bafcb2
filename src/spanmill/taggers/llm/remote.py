"""Asks an OpenAI-compatible endpoint, several prompts at a time, within its limits and the user's cap."""

import json
import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from queue import SimpleQueue
from threading import Event
from typing import Any

from spanmill.errors import SpanmillError
from spanmill.taggers.llm.cache import ReplyCache
from spanmill.taggers.llm.connection import Connection, Failure
from spanmill.taggers.llm.endpoint import read_endpoint
from spanmill.taggers.llm.ledger import Ledger, OverCap
from spanmill.taggers.llm.records import Prompt
from spanmill.taggers.llm.settings import Settings

log = logging.getLogger(__name__)

_TEMPLATE_TOKENS = 256  # room for what a server puts around the messages
_LONGEST_WAIT = 600  # seconds


class Remote:
    def __init__(self, settings: Settings, seed: int) -> None:
        self.settings, self.endpoint = settings, read_endpoint(settings.endpoint)
        self.options: dict[str, Any] = {"model": settings.model, settings.limit_field: settings.reply_tokens}
        if settings.temperature is not None:
            self.options["temperature"] = settings.temperature
        if settings.temperature != 0:  # otherwise all seeds share their replies
            self.options["seed"] = seed
        self.cache = ReplyCache([self.endpoint.address, self.options, settings.send_schema])
        self.connection, self.ledger = Connection(self.endpoint), Ledger(self.endpoint)
        self.slots = SimpleQueue[int]()
        for slot in range(self.endpoint.concurrency):
            self.slots.put(slot)

    def answer(self, prompts: Sequence[Prompt], advance: Callable[[int], object]) -> None:
        """Into the cache. After a failure or Ctrl-C nothing more is sent, but what is in flight is kept."""
        if not self.connection.reached:
            log.info("Sending text to %s at %s", self.settings.model, self.endpoint.host)
        # Servers reuse their work on a prompt that begins like the last.
        ordered, stop = sorted(prompts, key=lambda prompt: (prompt.instructions, prompt.turns[:-1])), Event()
        with ThreadPoolExecutor(self.endpoint.concurrency) as pool:
            try:
                for _ in pool.map(lambda prompt: self._ask(prompt, stop), ordered):
                    advance(1)
            finally:
                stop.set()

    def body(self, prompt: Prompt) -> dict[str, Any]:
        body = self.options | {"messages": prompt.messages()}
        if prompt.schema and self.settings.send_schema:
            schema = {"name": "entities", "strict": True, "schema": json.loads(prompt.schema)}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        return body

    def summary(self) -> str:
        tokens, cost = self.ledger.spent()
        return (
            f" All runs have used {tokens:,} tokens there{f', at a cost of {cost:,.4f}' if cost > 0 else ''}."
        )

    def save(self, folder: Path) -> None:
        """The model stays on its server."""

    def _ask(self, prompt: Prompt, stop: Event) -> None:
        slot = self.slots.get()
        try:
            for failures in count():
                try:
                    self._try(prompt, slot, stop)
                    return
                except Failure as failure:
                    self._pause(failure, failures)
        except BaseException:
            stop.set()
            raise
        finally:
            self.slots.put(slot)

    def _try(self, prompt: Prompt, slot: int, stop: Event) -> None:
        if stop.is_set():
            return
        try:
            with self.ledger.holding([slot]):
                self._send(prompt, stop)
        except OverCap:
            # Requests in flight are booked at more than they will cost, so wait for them all.
            with self.ledger.holding(range(self.endpoint.concurrency)):
                self._send(prompt, stop)

    def _send(self, prompt: Prompt, stop: Event) -> None:
        if stop.is_set() or self.cache.get(prompt):  # another process may have asked meanwhile
            return
        body = json.dumps(self.body(prompt), ensure_ascii=False).encode()
        most = len(body) + _TEMPLATE_TOKENS, self.settings.reply_tokens  # no token is shorter than a byte
        while wait := self.ledger.book(most):
            if stop.wait(wait):
                return
        try:
            reply = self.connection.send(body)
        except Failure as failure:
            if failure.free:
                self.ledger.correct(most, (0, 0))
            raise
        self.cache.put(prompt, reply)
        if reply.prompt_tokens:
            self.ledger.correct(most, (reply.prompt_tokens, reply.reply_tokens))

    def _pause(self, failure: Failure, failures: int) -> None:
        """Holds back every request to this endpoint, or gives up."""
        wait = min(2.0**failures, 60) if failure.wait is None else failure.wait
        if not failure.passing or failures >= self.endpoint.retries:
            raise SpanmillError(str(failure)) from None
        if wait > _LONGEST_WAIT:
            raise SpanmillError(f"{failure} It asks for a wait of {wait:,.0f} s.") from None
        log.warning("%s Trying again in %.0f s.", failure, wait)
        self.ledger.pause(wait)
