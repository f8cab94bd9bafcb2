"""Keeps a second process out of what one is already doing."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from spanmill.errors import SpanmillError


@contextmanager
def held(lock: Path, busy: str, *, reentrant: bool = False) -> Iterator[None]:
    """Fails with the message `busy`, and does not wait. The lock goes with its process, however that ends."""
    file_lock = FileLock(lock.resolve(), timeout=0, thread_local=False, is_singleton=reentrant)
    try:
        file_lock.acquire()
    except Timeout:
        raise SpanmillError(busy) from None
    try:
        yield
    finally:
        file_lock.release()
