"""Lists what a user names: files, folders, URLs and data sets."""

import os
import stat
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from os.path import realpath
from pathlib import Path
from typing import Any, NamedTuple

from spanmill.archive.items import is_litter
from spanmill.archive.remote import list_remote, open_url
from spanmill.errors import SpanmillError
from spanmill.escaping import valid_unicode

_NAME_THE_ROWS = 'Give rows a name, as in {"notes": [{"text": "..."}]} or {"notes": dataset}.'

# A path, a URL, `hf:NAME`, a `datasets.Dataset`, a mapping from names to rows, or many of those.
Input = Any


class File(NamedTuple):
    name: str  # as in the tables
    root: int  # which input it is under
    location: bytes  # a path on that input's file system
    size: int


@dataclass(frozen=True)
class Root:
    name: str
    location: str = ""
    remote: Any = None  # an fsspec file system
    rows: Iterable[Mapping[str, Any]] | None = None


class Listing:
    def __init__(self, given: Input, out: Path | None, base: Path | None) -> None:
        """Local files are named by their absolute path, or relative to `base`. `out` is never input."""
        self.out, self.base = out and str(out.resolve()), base and base.resolve()
        self.anchor = self.base or Path(self.out or "/")
        self.roots = self._roots(given)

    def files(self) -> Iterator[File]:
        """In no particular order."""
        for number, root in enumerate(self.roots):
            if root.remote:
                for path, size in list_remote(root.name, root.location, root.remote):
                    yield File(root.name + path.removeprefix(root.location), number, os.fsencode(path), size)
            elif root.location:
                top = str(_spelt(Path(root.location), self.anchor))
                for path, size in self._walk(root.location, ()):
                    name = self._name(top + path.removeprefix(root.location))
                    yield File(name, number, os.fsencode(path), size)
            else:
                yield File(root.name, number, b"", 0)

    def _roots(self, given: Input) -> list[Root]:
        if isinstance(given, Mapping):
            return [Root(str(name), rows=_rows(rows)) for name, rows in given.items()]
        if hasattr(given, "_fingerprint"):  # a hash of its content, so that it replaces no other's rows
            return self._roots({f"dataset-{given._fingerprint}": given})
        if isinstance(given, list | tuple | Set | Iterator):
            return [root for one in given for root in self._roots(one)]
        if not isinstance(given, str | os.PathLike):
            raise SpanmillError(f"{type(given).__name__} is not a path. {_NAME_THE_ROWS}")
        path = Path(given).expanduser()
        if os.fspath(given) and os.path.lexists(path):
            if self.out and Path(realpath(path)).is_relative_to(self.out):
                raise SpanmillError(f"{given}: this is in the output folder. Choose another --out.")
            return [Root(self._name(str(_spelt(path, self.anchor))), str(_spelt(path, Path("/"))))]
        if "://" in str(given):
            return [Root(*open_url(str(given)))]
        if str(given).startswith("hf:"):
            return [Root(str(given))]
        raise SpanmillError(f"{given}: no such file or folder.")

    def _name(self, path: str) -> str:
        return valid_unicode(os.path.relpath(path, self.base) if self.base else path)

    def _walk(self, path: str, above: tuple[tuple[int, int], ...]) -> Iterator[tuple[str, int]]:
        """What cannot be looked into is listed as a file, and fails with its reason when it is read."""
        try:
            facts = os.stat(path)  # noqa: PTH116
            if not stat.S_ISDIR(facts.st_mode):
                yield path, facts.st_size
            elif (this := (facts.st_dev, facts.st_ino)) not in above and realpath(path) != self.out:
                with os.scandir(path) as entries:
                    for entry in entries:
                        if not is_litter(entry.name):
                            yield from self._walk(entry.path, (*above, this))
        except OSError:
            yield path, 0


def _spelt(path: Path, anchor: Path) -> Path:
    """The absolute path. A link keeps its own name, so that it can point at next month's files.

    But one that leads to `anchor` or above it, as a linked /home does, is only another way to the same place.
    """
    here = Path()
    for part in path.absolute().parts:
        here /= part
        if part == ".." or (here.is_symlink() and anchor.is_relative_to(realpath(here))):
            here = Path(realpath(here))
    return here


def _rows(rows: Any) -> Iterable[Mapping[str, Any]]:
    if hasattr(rows, "with_format"):  # a data set may be set to give arrays or frames
        return rows.with_format(None)
    if not isinstance(rows, list | tuple | Iterator):
        raise SpanmillError(f"{type(rows).__name__} is not a list of rows. {_NAME_THE_ROWS}")
    return [row if isinstance(row, Mapping) else {"text": row} for row in rows]  # they are read twice
