"""SQLite files in the cache, which the threads and processes of one machine share."""

import sqlite3
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from spanmill.errors import SpanmillError
from spanmill.machine import cache_folder


class Database:
    def __init__(self, name: str, table: str) -> None:
        self.path, self.lock = _private_folder() / f"{name}.sqlite", threading.Lock()
        # A change of journal mode fails at once, without waiting, if another process is at it too.
        with self._reporting(), FileLock(self.path.with_suffix(".lock")):
            self.connection = sqlite3.connect(self.path, 600, isolation_level=None, check_same_thread=False)
            weakref.finalize(self, self.connection.close)
            self.connection.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                f"CREATE TABLE IF NOT EXISTS {name} ({table})"
            )

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Nobody else writes meanwhile. An error undoes it all."""
        with self.lock, self._reporting(), self.connection:
            self.connection.execute("BEGIN IMMEDIATE")
            yield self.connection

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise SpanmillError(
                f"{self.path}: {error}. Check the disk, or move this file away if it is damaged."
            ) from None


def _private_folder() -> Path:
    folder = cache_folder() / "llm"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # prompts hold the user's text
    return folder
