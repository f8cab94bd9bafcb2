"""Runs a framework that cannot be imported, such as a jar, in a process of its own.

A program's standard input stays open while spanmill lives, so its end tells the program to stop.
"""

import os
import subprocess
import threading
import weakref
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, TypeAlias, cast

from spanmill.errors import SpanmillError

Command = Sequence[str | Path]
Process: TypeAlias = "subprocess.Popen[bytes]"
_LINES_KEPT = 5  # of a program's messages, to say why it failed


def run_program(
    name: str, command: Command, env: Mapping[str, str] | None = None, *, cwd: Path | None = None
) -> Iterator[str]:
    """Yield what it prints, line by line, and raise if it fails."""
    last: deque[str] = deque(maxlen=_LINES_KEPT)
    with _start(name, command, env, subprocess.STDOUT, cwd) as process:
        try:
            for line in _lines(process.stdout):
                last.append(line)
                yield line
            process.wait()
        finally:
            process.kill()
    if process.returncode:
        raise _failure(name, process.returncode, last)


class Program:
    """Starts once, answers each line of its input with one line, and ends when its input does."""

    def __init__(self, name: str, command: Command, env: Mapping[str, str] | None = None) -> None:
        self.name, self.process = name, _start(name, command, env, subprocess.PIPE)
        self.answers, self.last = _lines(self.process.stdout), deque[str](maxlen=_LINES_KEPT)
        self.listener = threading.Thread(target=_listen, args=[self.process.stderr, self.last], daemon=True)
        self.listener.start()
        self.turn = threading.Lock()
        self.close = weakref.finalize(self, _stop, self.process)

    @property
    def is_open(self) -> bool:
        """A failed or interrupted `ask` closes it."""
        return self.close.alive

    def ask(self, lines: Sequence[str]) -> list[str]:
        """No line may hold a line end."""
        if any("\n" in line or "\r" in line for line in lines):
            raise ValueError("a line end would put the answers out of step")
        with self.turn:
            if not self.is_open:
                raise SpanmillError(f"{self.name} has stopped. Load the model again.")
            try:
                return self._exchange(lines)
            except BaseException:
                self.close()  # or the next call would get the answers to this one
                raise

    def _exchange(self, lines: Sequence[str]) -> list[str]:
        # Another thread writes, or both sides would wait on full pipes.
        question = "".join(f"{line}\n" for line in lines).encode(errors="replace")
        threading.Thread(target=_send, args=[self.process.stdin, question], daemon=True).start()
        answers = [answer for _, answer in zip(lines, self.answers)]
        if len(answers) < len(lines):
            status = self.process.wait()
            self.listener.join()
            raise _failure(self.name, status, self.last)
        return answers


def _start(
    name: str, command: Command, env: Mapping[str, str] | None, stderr: int, cwd: Path | None = None
) -> Process:
    pipe, variables = subprocess.PIPE, {**os.environ, **(env or {})}
    try:
        return subprocess.Popen(command, env=variables, cwd=cwd, stdin=pipe, stdout=pipe, stderr=stderr)
    except OSError as error:
        raise SpanmillError(f"{name}: cannot start {command[0]} ({error.strerror}). Install it.") from None


def _lines(stream: IO[bytes] | None) -> Iterator[str]:
    return (line.decode(errors="replace").rstrip("\r\n") for line in cast(IO[bytes], stream))


def _listen(stream: IO[bytes], last: deque[str]) -> None:
    with stream:
        last.extend(_lines(stream))


def _send(stream: IO[bytes], data: bytes) -> None:
    with suppress(OSError, ValueError):  # `ask` reports the program's end
        stream.write(data)
        stream.flush()


def _stop(process: Process) -> None:
    process.kill()
    process.wait()
    for stream in (process.stdin, process.stdout):
        with suppress(OSError):
            cast(IO[bytes], stream).close()


def _failure(name: str, status: int, last: deque[str]) -> SpanmillError:
    how = f"was stopped by signal {-status}" if status < 0 else f"ended with status {status}"
    said = " / ".join(filter(None, map(str.strip, last)))
    return SpanmillError(f"{name} {how}: {said}" if said else f"{name} {how}.")
