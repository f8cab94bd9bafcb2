"""Compiles a family's Java files against its jar, once, and runs their class `Driver`."""

import logging
import os
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from spanmill.errors import SpanmillError
from spanmill.files import atomic, digest, digest_json
from spanmill.java.jars import Jar, find_java
from spanmill.machine import cache_folder
from spanmill.programs import Program, run_program

log = logging.getLogger(__name__)

_BRIDGE = Path(__file__).with_name("Bridge.java")
_LOCALE = {"LC_ALL": "C.UTF-8"}  # under LC_ALL=C, Java cannot open a path with accents
_OPTIONS = (
    *("-Dfile.encoding=UTF-8", "-Duser.language=en", "-Duser.country=US"),
    *("-XX:+UseSerialGC", "-XX:MaxRAMPercentage=75", "-XX:-UsePerfData"),
    # Standard output carries answers alone.
    *("-XX:+DisplayVMOutputToStderr", "-Xlog:disable", "-Xlog:all=warning:stderr"),
)


def java_command(threads: int) -> list[str]:
    return [find_java() or "java", *_OPTIONS, f"-XX:ActiveProcessorCount={threads}"]


@dataclass(frozen=True)
class Driver:
    jar: Jar
    folder: Path

    def train(self, files: dict[str, str], arguments: list[str], threads: int) -> bytes:
        """Run the framework's trainer in a folder with these files. It must write one named `model`."""
        with TemporaryDirectory() as scratch:
            for name, text in files.items():
                Path(scratch, name).write_bytes(text.encode(errors="replace"))
            # With relative names, since a model may record its arguments.
            command = [*self._command(threads), "train", *arguments]
            for line in run_program(self.jar.name, command, _LOCALE, cwd=Path(scratch)):
                log.debug("%s", line)
            return Path(scratch, "model").read_bytes()

    def serve(self, threads: int) -> Program:
        return Program(self.jar.name, [*self._command(threads), "serve"], _LOCALE)

    def _command(self, threads: int) -> list[str]:
        return [*java_command(threads), "-cp", _class_path([self._classes(), *self.jar.files()]), "Driver"]

    def _sources(self) -> list[Path]:
        return [_BRIDGE, *sorted(self.folder.glob("*.java"))]

    def _classes(self) -> Path:
        key = digest_json([*map(digest, self._sources()), self.jar.versions()])
        classes = cache_folder().absolute() / "java" / key[:16]
        if not classes.exists():
            with FileLock(f"{classes}.lock"):
                if not classes.exists():  # another worker may have made them meanwhile
                    self._compile(classes)
        return classes

    def _compile(self, classes: Path) -> None:
        javac = [*java_command(1), "-XX:TieredStopAtLevel=1", "-m", "jdk.compiler/com.sun.tools.javac.Main"]
        options = ["-proc:none", "-Xmaxerrs", "1", "-cp", _class_path(self.jar.files())]
        with atomic(classes) as scratch:
            try:
                list(run_program("javac", [*javac, *options, "-d", scratch, *self._sources()], _LOCALE))
            except SpanmillError as error:
                raise SpanmillError(
                    f"{_class_path(self.jar.files())}: this does not work as {self.jar.name}'s jar. "
                    f"Set {self.jar.variable} to one that does. {error}"
                ) from None


def _class_path(entries: list[Path]) -> str:
    return os.pathsep.join(map(str, entries))
