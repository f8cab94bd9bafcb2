"""A file or member that is about to be read, and the limits on reading it."""

import errno
import io
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any, cast

from spanmill.archive.extractors.characters import without_surrogates
from spanmill.archive.items import MEMBER, Item, Reading, Refusal, Refused, Status, without_secrets

MEGABYTE = 1_000_000
CHUNK = 1 << 16
# A smaller file may expand as much as one of this size, since honest text can be very repetitive.
SMALLEST_FILE = MEGABYTE // 2
# By name, so that these modules need not be imported.
CORRUPTION = {"BadZipFile", "BadGzipFile", "TarError", "LZMAError", "error", "Error", "ArrowException"}


class Limits:
    """What one input file may still unpack to."""

    def __init__(self, reading: Reading, size: int) -> None:
        self.reading = reading
        self.left = reading.max_expansion * max(size, SMALLEST_FILE)

    def check_expansion(self, size: int) -> None:
        if size > self.left:
            reason = f"The file unpacks to over {self.reading.max_expansion} times its size."
            raise Refused("skipped", f"{reason} If you trust it, raise --max-expansion.", retry=True)

    def spend(self, size: int) -> None:
        self.left -= size
        self.check_expansion(0)


def check_size(size: int, reading: Reading) -> None:
    if size > reading.max_megabytes * MEGABYTE:
        reason = f"The document is over {reading.max_megabytes} MB. Raise --max-megabytes."
        raise Refused("skipped", reason, retry=True)


class Forward(io.RawIOBase):
    """Reads `head` and then the rest of `stream`. Closing it leaves `stream` open."""

    def __init__(self, stream: IO[bytes], head: bytes = b"", charged: Limits | None = None) -> None:
        # A full read would lose the bytes that come just before a break in the stream.
        self.read_some = getattr(stream, "read1", stream.read)
        self.head = head
        self.charged = charged
        self.error: Exception | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self.head:
            data, self.head = self.head[: len(buffer)], self.head[len(buffer) :]
        elif self.error:  # a decompressor that is asked again may pretend that all is well
            raise self.error
        else:
            try:
                data = self.read_some(len(buffer))
                if self.charged:
                    self.charged.spend(len(data))
            except Exception as error:
                self.error = error
                raise
        buffer[: len(data)] = data
        return len(data)


def metered(stream: Any, limits: Limits) -> IO[bytes]:
    """The output of a decompressor, counted against the limit on expansion."""
    return io.BufferedReader(Forward(stream, charged=limits))


@dataclass(slots=True)
class Entry:
    source: str
    name: str  # its extension hints at the kind
    stream: IO[bytes]
    size: int | None  # as declared
    limits: Limits
    depth: int = 0  # the containers around it
    is_file: bool = False  # and so can seek cheaply
    head: bytes = b""  # what has been taken from the stream to tell its kind

    def member(self, name: str, stream: IO[bytes], size: int | None) -> "Entry":
        return Entry(self.source + MEMBER + name, name, stream, size, self.limits, self.depth + 1)

    def refused_member(self, name: str, status: Status, reason: str) -> Item:
        return Item(self.source + MEMBER + name, refusal=Refusal(status, reason))

    def take_head(self, size: int) -> None:
        """If the stream breaks within the head, what came before is kept, and the next read raises."""
        read = self.stream.read if self.is_file else cast(io.BufferedIOBase, self.stream).read1
        try:
            while len(self.head) < size and (chunk := read(size - len(self.head))):
                self.head += chunk
        except Exception:
            if self.is_file or not self.head:
                raise

    def forward(self) -> io.BufferedReader:
        return io.BufferedReader(Forward(self.stream, self.head), CHUNK)

    def read(self) -> bytes:
        """All of one document."""
        check_size(self.size or 0, self.limits.reading)
        chunks, size = [self.head], len(self.head)
        while chunk := self.stream.read(16 * CHUNK if size > CHUNK else CHUNK):
            size += len(chunk)
            check_size(size, self.limits.reading)
            chunks.append(chunk)
        return b"".join(chunks)

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        if self.is_file:
            self.stream.seek(0)
            yield self.stream
            return
        with tempfile.SpooledTemporaryFile(16 * MEGABYTE) as spool:
            shutil.copyfileobj(self.forward(), spool)
            spool.seek(0)
            yield cast(IO[bytes], spool)


def refusal_for(error: Exception) -> Refusal:
    if isinstance(error, Refused):
        return error.refusal
    cause = without_surrogates(without_secrets(error) or type(error).__name__)
    if _is_corruption(error):
        return Refusal("failed", f"Corrupt or cut short ({cause}). Replace it with a sound copy.")
    return Refusal("failed", f"Reading failed ({cause}). The next run will try again.", retry=True)


def _is_corruption(error: Exception) -> bool:
    """Else the fault may be the disk's or the network's, and may pass."""
    if isinstance(error, MemoryError):
        return False
    if type(error) is OSError:  # from bz2 or Arrow, or a seek to an impossible offset
        return error.errno in (None, errno.EINVAL)
    parsing = ValueError | EOFError | LookupError | RecursionError | NotImplementedError | OverflowError
    return isinstance(error, parsing) or any(kind.__name__ in CORRUPTION for kind in type(error).__mro__)
