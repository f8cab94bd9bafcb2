"""Runs a command that cannot outlive its parent, even one that is killed outright.

The parent holds a pipe to this script. When the pipe closes, for whatever reason, the script kills its
own process group, which holds the command and all that it started.
"""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO


@contextmanager
def tethered(
    command: list[str], env: dict[str, str], output: IO[str] | int, grace: float = 0
) -> Iterator["subprocess.Popen[str]"]:
    """Start `command` with additions to the environment. Leaving the block ends it.

    With `grace`, it first gets SIGTERM and so many seconds to end by itself.
    """
    process = subprocess.Popen(
        [sys.executable, "-I", "-S", __file__, str(grace), *command],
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


def _kill_group_when_cut(command: "subprocess.Popen[bytes]", grace: float) -> None:
    os.read(sys.stdin.fileno(), 1)
    if grace:
        command.terminate()
        time.sleep(grace)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    child = subprocess.Popen(sys.argv[2:], stdin=subprocess.DEVNULL)
    threading.Thread(target=_kill_group_when_cut, args=(child, float(sys.argv[1])), daemon=True).start()
    sys.exit(child.wait())
