"""The code and the libraries that this process runs with."""

import platform
import re
import subprocess
from contextlib import suppress
from importlib import metadata

from spanmill.lineage.records import Code
from spanmill.stamps import PACKAGE


def code_version() -> Code:
    version = metadata.version("spanmill")
    if (built := PACKAGE / "built-from").exists():  # in a wheel: see hatch_build.py
        commit, _, dirty = built.read_text().strip().partition("-")
        return Code(version, commit, bool(dirty))
    if not (PACKAGE.parent.parent / ".git").exists():
        return Code(version)
    return Code(version, _git("rev-parse", "HEAD") or None, bool(_git("status", "--porcelain", ".")))


def _git(*arguments: str) -> str:
    command = ["git", "--no-optional-locks", "-C", str(PACKAGE), *arguments]
    try:
        return subprocess.run(command, capture_output=True, text=True).stdout.strip()
    except FileNotFoundError:
        return ""


def library_versions() -> dict[str, str]:
    """Of Python, and of what spanmill requires."""
    required = [line for line in metadata.requires("spanmill") or [] if "dev" not in line.partition(";")[2]]
    versions = {"python": platform.python_version()}
    for name in sorted(re.split(r"[^\w.-]", line)[0] for line in required):
        with suppress(metadata.PackageNotFoundError):  # an extra
            versions[name] = metadata.version(name)
    return versions
