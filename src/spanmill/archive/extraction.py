"""Extracts text ahead of the tagger, in processes of its own, so a file that hangs costs that file alone."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from spanmill.archive.children import Children, Crashed, TimedOut
from spanmill.archive.extractors import PLAIN_KINDS, extract
from spanmill.archive.items import Extracted, Item, Reading, Refusal

_BYTES_PER_TIMEOUT = 10_000_000


class Extractors:
    def __init__(self, count: int) -> None:
        self.children = Children([{}] * count)

    def each(self, items: Sequence[Item], reading: Reading) -> Iterator[Extracted]:
        """In order."""
        pool = ThreadPoolExecutor(len(self.children.all))
        try:
            ahead = [None if _is_safe(item) else pool.submit(self.one, item, reading) for item in items]
            for item, future in zip(items, ahead):
                yield future.result() if future else extract(item)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def one(self, item: Item, reading: Reading, tries: int = 2) -> Extracted:
        if _is_safe(item):
            return extract(item)
        seconds = reading.timeout * (1 + len(item.data) / _BYTES_PER_TIMEOUT)
        try:
            self.start()
            return self.children.call(extract, item, timeout=seconds)
        except TimedOut:
            reason = f"Extraction took over {seconds:.3g} s. Raise --timeout, or replace the file."
        except Crashed as crash:
            if tries > 1:  # the process may have been killed from outside
                return self.one(item, reading, tries - 1)
            reason = f"It crashed the extractor ({crash}). Replace it with a sound copy."
        return Extracted(refusal=Refusal("failed", reason, retry=True))

    def start(self) -> None:
        """So that starting a process is not counted against a document."""
        self.children.call(int)

    def close(self) -> None:
        self.children.close()


def _is_safe(item: Item) -> bool:
    return bool(item.refusal) or item.kind in PLAIN_KINDS
