"""Finds Java and a framework's jar, and says what is missing."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from spanmill.files import digest

_INSTALL_JAVA = "Run `sudo apt-get install default-jre-headless`, or set JAVA_HOME to a JDK."


def find_java() -> str | None:
    home = os.environ.get("JAVA_HOME")
    found = shutil.which("java", path=Path(home, "bin") if home else None)
    return found and str(Path(found).absolute())


@cache
def _compiler_version(java: str) -> str | None:
    """The major version of a Java that has the compiler's module."""
    modules = subprocess.run([java, "--list-modules"], capture_output=True).stdout.decode(errors="replace")
    listed = re.search(r"^jdk\.compiler@(\d+)", modules, re.MULTILINE)
    return listed[1] if listed and int(listed[1]) >= 11 else None


@dataclass(frozen=True)
class Jar:
    """A variable names it, not a setting, so that a model holds no path."""

    name: str
    variable: str
    remedy: str
    default: str = ""

    def files(self) -> list[Path]:
        """The variable is a class path, since some releases need further jars."""
        listed = os.environ.get(self.variable) or self.default
        return [Path(name).absolute() for name in listed.split(os.pathsep) if name]

    def obstacle(self) -> str | None:
        return " ".join(filter(None, [self._missing_jar(), _missing_java()])) or None

    def versions(self) -> dict[str, str]:
        return {self.name: " ".join(map(digest, self.files())), "Java": _java_version() or ""}

    def _missing_jar(self) -> str | None:
        absent = [file for file in self.files() if not file.is_file()]
        if absent and os.environ.get(self.variable):
            return f"{self.variable} names {absent[0]}, which is not a file. To get the jar, {self.remedy}"
        return self.remedy if absent or not self.files() else None


def _java_version() -> str | None:
    java = find_java()
    return java and _compiler_version(java)


def _missing_java() -> str | None:
    if _java_version():
        return None
    return f"It needs Java 11 or later, with the module jdk.compiler. {_INSTALL_JAVA}"
