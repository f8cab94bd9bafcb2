"""Gets the replies to some prompts, from the cache where it has them, and keeps count."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import cast

from tqdm import tqdm

from spanmill.taggers.llm.local import Local
from spanmill.taggers.llm.records import Prompt, Reply
from spanmill.taggers.llm.remote import Remote

log = logging.getLogger(__name__)

UNPARSED, UNALIGNED = "replies that did not parse", "mentions that did not align"
CUT = "replies that were cut short"
ALWAYS_SHOWN = ("replies", UNPARSED, "mentions", UNALIGNED, "prompt tokens", "reply tokens")
_THOUGHT = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)


class Asker:
    def __init__(self, source: Local | Remote) -> None:
        self.source, self.counts, self.new = source, Counter(dict.fromkeys(ALWAYS_SHOWN, 0)), 0

    def ask(self, prompts: Sequence[Prompt]) -> list[str]:
        known = {prompt: self.source.cache.get(prompt) for prompt in dict.fromkeys(prompts)}
        if missing := [prompt for prompt, reply in known.items() if not reply]:
            with tqdm(desc="prompts", total=len(missing), delay=5, leave=False, disable=None) as bar:
                self.source.answer(missing, bar.update)
            self.new += len(missing)
            known |= {prompt: self.source.cache.get(prompt) for prompt in missing}
        return [self._counted(cast(Reply, known[prompt])) for prompt in prompts]

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Logs one line about what is asked meanwhile, as a warning if a reply did not parse."""
        before, self.new = self.counts.copy(), 0
        yield
        added = {name: count - before[name] for name, count in self.counts.items()}
        if added["replies"]:
            figures = ", ".join(f"{n:,} {name}" for name, n in added.items() if n or name in ALWAYS_SHOWN)
            level = logging.WARNING if added[UNPARSED] else logging.INFO
            log.log(level, "%s. New replies: %s.%s", figures, f"{self.new:,}", self.source.summary())
            if added[CUT]:
                log.warning("Replies that were cut short may lack mentions. Raise `reply_tokens`.")

    def _counted(self, reply: Reply) -> str:
        self.counts.update(
            {
                "replies": 1,
                "prompt tokens": reply.prompt_tokens,
                "reply tokens": reply.reply_tokens,
                CUT: int(reply.cut),
                "replies that were refusals": int(reply.refused),
                "replies without token counts": int(not reply.prompt_tokens),
            }
        )
        return _THOUGHT.sub("", reply.text)


class Recaller(Asker):
    """Asks nothing, and notes each prompt with the reply that the cache has for it."""

    def __init__(self, source: Local | Remote) -> None:
        super().__init__(source)
        self.recalled: list[tuple[Prompt, Reply | None]] = []

    def ask(self, prompts: Sequence[Prompt]) -> list[str]:
        replies = list(map(self.source.cache.get, prompts))
        self.recalled += zip(prompts, replies)
        return [_THOUGHT.sub("", reply.text) if reply else "" for reply in replies]
