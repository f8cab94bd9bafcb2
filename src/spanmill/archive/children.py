"""Calls functions in another process, which can be timed out, and cannot outlive its parent.

`multiprocessing` will not do: it reruns the user's script, and a Dask worker may not use it.
"""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection, Pipe
from queue import LifoQueue
from typing import Any, TypeVar

from spanmill.errors import SpanmillError
from spanmill.machine import THREAD_POOLS

T = TypeVar("T")


class Crashed(Exception):
    """The process died, or the function raised what no caller expects."""


class TimedOut(Crashed):
    pass


class Child:
    """Starts when it is first called, and again after it has died."""

    def __init__(self, env: dict[str, str] | None = None) -> None:
        self.env = dict.fromkeys(THREAD_POOLS, "1") | (env or {})
        self.running: tuple[subprocess.Popen[bytes], Connection] | None = None
        self.closed = False

    def call(self, function: Callable[..., T], *arguments: Any, timeout: float | None = None) -> T:
        if self.closed:
            raise InterruptedError("the run has ended")
        process, connection = self.running = self.running or self._start()
        try:
            connection.send((function, arguments))
            if not connection.poll(timeout):
                self._stop()
                raise TimedOut
            result, error = connection.recv()
        except (EOFError, OSError):
            self._stop()
            if self.closed:
                raise InterruptedError("the run has ended") from None
            raise Crashed(f"its process ended with status {process.returncode}") from None
        if error:
            raise error
        return result

    def close(self) -> None:
        self.closed = True
        self._stop()

    def _start(self) -> tuple["subprocess.Popen[bytes]", Connection]:
        ours, theirs = Pipe()
        level = logging.getLogger("spanmill").getEffectiveLevel()
        start = f"from {__name__} import serve; serve({theirs.fileno()}, {level})"
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", start],
                env=os.environ | self.env | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C is for the parent to handle
            )
        return process, ours

    def _stop(self) -> None:
        running, self.running = self.running, None
        if running:
            with running[0] as process:
                process.kill()


class Children:
    """Lends one child to each calling thread."""

    def __init__(self, envs: Iterable[dict[str, str]]) -> None:
        self.all = [Child(env) for env in envs]
        self.idle: LifoQueue[Child] = LifoQueue()
        for child in self.all:
            self.idle.put(child)

    def call(self, function: Callable[..., T], *arguments: Any, timeout: float | None = None) -> T:
        child = self.idle.get()
        try:
            return child.call(function, *arguments, timeout=timeout)
        finally:
            self.idle.put(child)

    def close(self) -> None:
        for child in self.all:
            child.close()


@contextmanager
def crashing() -> Iterator[None]:
    """Bad settings and a full disk end a run. Any other error may be one document's doing."""
    try:
        yield
    except (SpanmillError, OSError):
        raise
    except Exception as error:
        raise Crashed(f"{type(error).__name__}: {error}") from error


def serve(descriptor: int, level: int) -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("spanmill").setLevel(level)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    connection = Connection(descriptor)
    while True:
        try:
            connection.send(_answer(*connection.recv()))
        except (EOFError, OSError):
            os._exit(0)


def _answer(function: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[Any, Exception | None]:
    try:
        with crashing():
            return function(*arguments), None
    except Exception as error:
        return None, error


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)
