"""Commands that have next to nothing to do. Run `make run` first."""

import subprocess

from benchmarks.timing import timed

COMMANDS = ("spanmill --help", "spanmill list taggers", "dvc repro", "spanmill run")


def run(arguments):
    for command in COMMANDS:
        seconds, _ = timed(
            lambda c=command: subprocess.run(c.split(), check=True, capture_output=True), repeats=3
        )
        print(f"{command:<34}{seconds:.2f} s", flush=True)
