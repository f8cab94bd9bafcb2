"""Gathers documents into shards: the units that are tagged, written and resumed."""

import hashlib
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from spanmill.archive.extractors import PLAIN_KINDS
from spanmill.archive.items import Item

CPU_SHARD, GPU_SHARD = 1_000_000, 8_000_000  # characters of text, as far as bytes foretell them
_SMALLEST_SHARD = 8000


@dataclass(frozen=True)
class Document:
    item: Item
    file: str
    doc_id: str
    sha256: str | None
    progress: int  # its share of the input's bytes

    @classmethod
    def of(cls, item: Item, file: str, progress: int = 0) -> Self:
        sha256 = None if item.refusal else hashlib.sha256(item.data).hexdigest()
        content = item.refusal.reason if item.refusal else sha256
        return cls(item, file, short_hash(item.source, content, digits=20), sha256, progress)


Shard = list[Document]


def short_hash(*parts: object, digits: int) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode()).hexdigest()[:digits]


def expected_text(item: Item) -> int:
    """Beyond its first page, a formatted document is mostly not text."""
    size = len(item.data)
    return 1 + (size if item.kind in PLAIN_KINDS else min(size, 3500 + size // 8))


def gather(documents: Iterable[Document], workers: int, characters: int, most: int) -> Iterator[Shard]:
    """Shards start small, so that progress shows, and end small, so that the workers finish together."""
    waiting: deque[Document] = deque()
    held, remaining = 0, iter(documents)
    for wish in _growing_sizes(workers, characters):
        while held < 2 * workers * wish and len(waiting) < 2 * workers * most:
            if (document := next(remaining, None)) is None:
                if workers > 1:
                    wish = min(wish, max(_SMALLEST_SHARD, held // workers // 2))
                break
            waiting.append(document)
            held += expected_text(document.item)
        if not waiting:
            return
        shard, size = Shard(), 0
        while waiting and size < wish and len(shard) < most:
            shard.append(waiting.popleft())
            size += expected_text(shard[-1].item)
        held -= size
        yield shard


def _growing_sizes(workers: int, largest: int) -> Iterator[int]:
    """They double each time that every worker has had one."""
    size = 8 * _SMALLEST_SHARD
    while True:
        size = min(size, largest)
        yield from [size] * workers
        size *= 2
