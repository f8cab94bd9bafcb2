"""Runs a command that cannot outlive its parent, even one that is killed outright.

The parent holds a pipe to this script. When the pipe closes, for whatever reason, the script kills its
own process group, which holds the command and all that it started.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO


@contextmanager
def tethered(
    command: list[str], env: dict[str, str], output: IO[str] | int
) -> Iterator["subprocess.Popen[str]"]:
    """Start `command` with additions to the environment. Leaving the block ends it."""
    process = subprocess.Popen(
        [sys.executable, "-I", "-S", __file__, *command],
        env=os.environ | env,
        stdin=subprocess.PIPE,
        stdout=output,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    )
    with process:
        yield process


def cut(process: "subprocess.Popen[str]") -> None:
    if process.stdin:
        process.stdin.close()


def _kill_group_when_cut() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    threading.Thread(target=_kill_group_when_cut, daemon=True).start()
    sys.exit(subprocess.call(sys.argv[1:], stdin=subprocess.DEVNULL))
