"""Reads listed files as documents."""

import io
import os
import stat
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from spanmill.archive.containers import dataset_items, row_items, unpack
from spanmill.archive.items import Item, Reading, Refusal, without_secrets
from spanmill.archive.listing import File, Listing
from spanmill.files import digest

_SMALL, _AHEAD = 4_000_000, 16  # so many small remote files are fetched at a time


@dataclass(frozen=True)
class Inputs:
    listing: Listing
    reading: Reading

    def read(self, files: Iterable[File]) -> Iterator[tuple[File, Item, int]]:
        """Every document, with the bytes of its file that were read to get it. Bad input never raises."""
        with ThreadPoolExecutor(_AHEAD) as pool:
            waiting: deque[tuple[File, Future[bytes] | None]] = deque()
            for file in files:
                remote, fetched = self.listing.roots[file.root].remote, None
                if remote and file.size < _SMALL:
                    fetched = pool.submit(remote.cat_file, os.fsdecode(file.location))
                waiting.append((file, fetched))
                if len(waiting) > _AHEAD:
                    yield from self._read(*waiting.popleft())
            while waiting:
                yield from self._read(*waiting.popleft())

    def digest(self, file: File, own: str | None = None) -> str | None:
        """Of a whole local file, unless it is one document and has that one's `own`."""
        root = self.listing.roots[file.root]
        if root.remote or not root.location:
            return None
        if own:
            return own
        path = Path(os.fsdecode(file.location))
        try:
            return digest(path) if path.is_file() else None
        except OSError:
            return None

    def _read(self, file: File, fetched: Future[bytes] | None) -> Iterator[tuple[File, Item, int]]:
        root = self.listing.roots[file.root]
        if root.rows is not None:
            return ((file, item, 0) for item in row_items(file.name, root.rows, self.reading))
        if not root.location:
            return ((file, item, 0) for item in dataset_items(file.name, self.reading))
        return self._unpack(file, fetched, root.remote)

    def _unpack(
        self, file: File, fetched: Future[bytes] | None, remote: Any
    ) -> Iterator[tuple[File, Item, int]]:
        try:
            stream = io.BytesIO(fetched.result()) if fetched else _open(os.fsdecode(file.location), remote)
        except Exception as error:  # each file system has its own types
            cause = without_secrets(getattr(error, "strerror", None) or error)
            reason = f"Cannot be opened ({cause}). The next run will try again."
            yield file, Item(file.name, refusal=Refusal("failed", reason, retry=True)), file.size
            return
        if stream is None:
            reason = "This is a pipe, a socket or a device. Save what it gives in a file."
            yield file, Item(file.name, refusal=Refusal("skipped", reason)), 0
            return
        with stream:
            reached = 0
            for item in unpack(file.name, stream, file.size, self.reading):
                before, reached = reached, max(reached, min(stream.tell(), file.size))
                yield file, item, reached - before


def _open(location: str, remote: Any) -> BinaryIO | None:
    if remote:
        return remote.open(location, "rb")
    mode = Path(location).stat().st_mode
    return Path(location).open("rb") if stat.S_ISREG(mode) or stat.S_ISDIR(mode) else None
