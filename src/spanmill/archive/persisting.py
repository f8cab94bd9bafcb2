"""Sees a shard through the death of a worker."""

import logging
from collections.abc import Iterator

from spanmill.archive.children import Crashed
from spanmill.archive.items import Extracted, Refusal
from spanmill.archive.shards import Document, Shard
from spanmill.archive.worker import Job
from spanmill.archive.workers import Workers
from spanmill.archive.writing import ShardWriter, Staged, document_row
from spanmill.errors import SpanmillError

log = logging.getLogger(__name__)

_MOST_CRASHES = 20  # in a row; halving a shard down to one bad document takes fewer


class Persistent:
    """Tries a crashed shard again, and then in halves, until one document takes the blame."""

    def __init__(self, workers: Workers, job: Job) -> None:
        self.workers, self.job, self.crashes = workers, job, 0

    def run(self, shard: Shard) -> list[Staged]:
        return list(self._attempt(shard, tries=2))

    def _attempt(self, shard: Shard, tries: int) -> Iterator[Staged]:
        for _ in range(tries):
            try:
                staged = self.workers.run(self.job, shard)
            except Crashed as crash:
                cause, self.crashes = str(crash), self.crashes + 1
                log.warning("A worker failed: %s.", cause)
                if self.crashes > _MOST_CRASHES:
                    raise SpanmillError(
                        f"workers keep failing ({cause}). If memory is short, use fewer --workers."
                    ) from None
            else:
                self.crashes = 0
                yield staged
                return
        if len(shard) == 1:
            yield self._failed(shard[0], cause)
            return
        for half in (shard[: len(shard) // 2], shard[len(shard) // 2 :]):
            yield from self._attempt(half, tries=1 if len(half) > 1 else 2)

    def _failed(self, document: Document, cause: str) -> Staged:
        refusal = Refusal("failed", f"Tagging it crashed the worker ({cause}).", retry=True)
        row = document_row(
            document, Extracted(refusal=refusal), self.job.origin.short_digest, self.job.backend
        )
        with ShardWriter(self.job.staging) as writer:
            writer.add_documents([row])
        return writer.staged
