"""Runs a framework that cannot be imported, such as a jar, in a process of its own."""

import os
import subprocess
import threading
import weakref
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from spanmill.errors import SpanmillError

Command = Sequence[str | Path]
_LINES_KEPT = 5  # of a program's messages, to say why it failed


def run_program(name: str, command: Command, env: Mapping[str, str] | None = None) -> Iterator[str]:
    """Yield what it prints, line by line, and raise if it fails."""
    last: deque[str] = deque(maxlen=_LINES_KEPT)
    with _start(command, env, subprocess.STDOUT) as process:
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
        self.name, self.process = name, _start(command, env, subprocess.PIPE)
        self.answers, self.last = _lines(self.process.stdout), deque[str](maxlen=_LINES_KEPT)
        messages = _lines(self.process.stderr)
        self.listener = threading.Thread(target=self.last.extend, args=[messages], daemon=True)
        self.listener.start()
        self.close = weakref.finalize(self, _stop, self.process)

    def ask(self, lines: Sequence[str]) -> list[str]:
        """No line may hold a line end."""
        # Another thread writes, or both sides would wait on full pipes.
        question = "".join(f"{line}\n" for line in lines).encode(errors="replace")
        threading.Thread(target=_send, args=[self.process.stdin, question], daemon=True).start()
        try:
            answers = [answer for _, answer in zip(lines, self.answers)]
        except BaseException:
            self.close()  # or the next call would get the answers to this one
            raise
        if len(answers) < len(lines):
            self.listener.join()
            raise _failure(self.name, self.process.wait(), self.last)
        return answers


def _start(command: Command, env: Mapping[str, str] | None, stderr: int) -> "subprocess.Popen[bytes]":
    pipe = subprocess.PIPE
    return subprocess.Popen(
        command, env={**os.environ, **(env or {})}, stdin=pipe, stdout=pipe, stderr=stderr
    )


def _lines(stream: IO[bytes] | None) -> Iterator[str]:
    return (line.decode(errors="replace").rstrip("\r\n") for line in cast(IO[bytes], stream))


def _send(stream: IO[bytes], data: bytes) -> None:
    with suppress(OSError):  # `ask` reports the program's end
        stream.write(data)
        stream.flush()


def _stop(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    process.wait()


def _failure(name: str, status: int, last: deque[str]) -> SpanmillError:
    return SpanmillError(
        f"{name} ended with status {status}: {' / '.join(filter(None, map(str.strip, last)))}"
    )
