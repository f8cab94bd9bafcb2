"""Tells a wheel which commit it was built from, so that lineage and published reports can name it."""

import subprocess
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CommitHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = TemporaryDirectory()
        if version == "editable" or not Path(self.root, ".git").exists():
            return
        with suppress(OSError, subprocess.CalledProcessError):  # no git, or no commit yet
            describe = [
                "git",
                "-C",
                self.root,
                "describe",
                "--always",
                "--dirty",
                "--abbrev=40",
                "--exclude=*",
            ]
            file = Path(self.scratch.name, "commit")
            file.write_bytes(subprocess.check_output(describe))
            build_data["force_include"][str(file)] = "spanmill/built-from"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
