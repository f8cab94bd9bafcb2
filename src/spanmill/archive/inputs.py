"""Lists and reads what a user names: files, folders, URLs and data sets."""

import io
import os
import stat
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple
from urllib.parse import urlsplit

from spanmill.archive.containers import dataset_items, row_items, unpack
from spanmill.archive.items import Item, Reading, Refusal
from spanmill.errors import SpanmillError

_LITTER = {".git", ".hg", ".svn", ".dvc", ".DS_Store", "__MACOSX", "Thumbs.db"}
_SMALL, _AHEAD = 4_000_000, 16  # so many small remote files are fetched at a time

# A path, a URL, `hf:NAME`, a `datasets.Dataset`, or a mapping from names to those.
Input = Any


class File(NamedTuple):
    name: str  # as in the tables
    root: int  # which input it is under
    location: bytes  # a path on that input's file system
    size: int


@dataclass(frozen=True)
class _Root:
    name: str
    location: str = ""
    remote: Any = None  # an fsspec file system
    rows: Iterable[Mapping[str, Any]] | None = None


class Inputs:
    def __init__(self, given: Iterable[Input], reading: Reading, out: Path | None, base: Path | None) -> None:
        """Local files are named by their absolute path, or relative to `base`. `out` is never input."""
        self.reading, self.out, self.base = reading, out and str(out.resolve()), base and base.resolve()
        self.roots = [root for one in given for root in self._roots(one)]

    def files(self) -> Iterator[File]:
        """In no particular order."""
        for number, root in enumerate(self.roots):
            if root.remote:
                for path, size in _list_remote(root):
                    yield File(root.name + path.removeprefix(root.location), number, os.fsencode(path), size)
            elif root.location:
                for path, size in self._walk(root.location, ()):
                    yield File(self._name(path), number, os.fsencode(path), size)
            else:
                yield File(root.name, number, b"", 0)

    def read(self, files: Iterable[File]) -> Iterator[tuple[File, Item, int]]:
        """Every document, with the bytes of its file that were read to get it. Bad input never raises."""
        with ThreadPoolExecutor(_AHEAD) as pool:
            waiting: deque[tuple[File, Future[bytes] | None]] = deque()
            for file in files:
                remote = file.size < _SMALL and self.roots[file.root].remote
                waiting.append(
                    (file, pool.submit(remote.cat_file, os.fsdecode(file.location)) if remote else None)
                )
                if len(waiting) > _AHEAD:
                    yield from self._read(*waiting.popleft())
            while waiting:
                yield from self._read(*waiting.popleft())

    def _read(self, file: File, fetched: Future[bytes] | None) -> Iterator[tuple[File, Item, int]]:
        root = self.roots[file.root]
        if not root.location:
            rows = root.rows
            items = (
                dataset_items(file.name, self.reading)
                if rows is None
                else row_items(file.name, rows, self.reading)
            )
            yield from ((file, item, 0) for item in items)
            return
        try:
            stream = (
                io.BytesIO(fetched.result()) if fetched else _open(os.fsdecode(file.location), root.remote)
            )
        except Exception as error:  # each file system has its own types
            cause = getattr(error, "strerror", None) or error
            reason = f"Cannot be opened ({cause}). The next run will try again."
            yield file, Item(file.name, refusal=Refusal("failed", reason, retry=True)), file.size
            return
        if stream is None:
            reason = "This is a pipe, a socket or a device. Save what it gives in a file."
            yield file, Item(file.name, refusal=Refusal("skipped", reason)), 0
            return
        with stream:
            reached = 0
            for item in unpack(file.name, stream, file.size, self.reading):
                before, reached = reached, max(reached, min(stream.tell(), file.size))
                yield file, item, reached - before

    def _roots(self, given: Input) -> list[_Root]:
        if isinstance(given, Mapping):
            return [_Root(str(name), rows=rows) for name, rows in given.items()]
        if not isinstance(given, str | os.PathLike):
            return self._roots({"dataset": given})
        path = Path(given).expanduser()
        if os.fspath(given) and os.path.lexists(path):
            # A link keeps its own name, so that it can point at next month's files.
            location = str(
                path.resolve()
                if path.is_dir() and not path.is_symlink()
                else path.parent.resolve() / path.name
            )
            if self.out and Path(location).is_relative_to(self.out):
                raise SpanmillError(f"{given}: this is in the output folder. Choose another --out.")
            return [_Root(self._name(location), location)]
        if "://" in str(given):
            return [_remote_root(str(given))]
        if str(given).startswith("hf:"):
            return [_Root(str(given))]
        raise SpanmillError(f"{given}: no such file or folder.")

    def _name(self, path: str) -> str:
        return writable(os.path.relpath(path, self.base) if self.base else path)

    def _walk(self, path: str, above: tuple[tuple[int, int], ...]) -> Iterator[tuple[str, int]]:
        """What cannot be looked into is listed as a file, and fails with its reason when it is read."""
        try:
            facts = os.stat(path)  # noqa: PTH116
            if not stat.S_ISDIR(facts.st_mode):
                yield path, facts.st_size
            elif (this := (facts.st_dev, facts.st_ino)) not in above and os.path.realpath(path) != self.out:
                with os.scandir(path) as entries:
                    for entry in entries:
                        if not _is_litter(entry.name):
                            yield from self._walk(entry.path, (*above, this))
        except OSError:
            yield path, 0


def writable(name: str) -> str:
    """File names need not be UTF-8, but Parquet's strings must."""
    return name if name.isascii() else name.encode("utf-8", "backslashreplace").decode()


def _is_litter(name: str) -> bool:
    return name in _LITTER or name.startswith("._")


def _open(location: str, remote: Any) -> BinaryIO | None:
    if remote:
        return remote.open(location, "rb")
    mode = Path(location).stat().st_mode
    return Path(location).open("rb") if stat.S_ISREG(mode) or stat.S_ISDIR(mode) else None


def _remote_root(url: str) -> _Root:
    import fsspec

    parts = urlsplit(url)
    # A name holds no password and no signed query. In a bucket, `?` and `#` are part of a key.
    path = parts.path if parts.scheme in ("http", "https") else url.partition(f"://{parts.netloc}")[2]
    name = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}".rstrip("/")
    try:
        remote, location = fsspec.url_to_fs(url)
        remote.invalidate_cache()
        remote.info(location)
    except Exception as error:  # each file system has its own types
        raise _unreadable(name, error) from None
    return _Root(name, location.rstrip("/"), remote)


def _list_remote(root: _Root) -> Iterator[tuple[str, int]]:
    try:
        found = root.remote.find(root.location, detail=True)
    except Exception as error:  # each file system has its own types
        raise _unreadable(root.name, error) from None
    root.remote.invalidate_cache()  # or it would hold the listing for the whole run
    for path, facts in found.items():
        marks_a_folder = path.endswith("/")
        if not marks_a_folder and not any(map(_is_litter, path.removeprefix(root.location).split("/"))):
            yield path, facts["size"] or 0


def _unreadable(name: str, error: Exception) -> SpanmillError:
    cause = "nothing is there" if isinstance(error, FileNotFoundError) else error
    return SpanmillError(f"{name}: cannot be read ({cause}). Check the address and your access.")
