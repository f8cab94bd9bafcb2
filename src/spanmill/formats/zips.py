"""Zip files, as doccano and INCEpTION export them, are read as folders."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from spanmill.errors import SpanmillError
from spanmill.formats.readers import MAX_TEXT_BYTES


def is_unpacked(path: Path) -> bool:
    return any(part.lower().endswith(".zip") for part in path.parts)


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """A temporary folder with the zip file's name and content. Messages name the zip file."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, path.name)
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_TEXT_BYTES:
                    raise SpanmillError(f"{path}: it holds more than 1 GiB. Unpack it, and give the folder.")
                archive.extractall(folder, [n for n in archive.namelist() if not n.lower().endswith(".zip")])
        except (zipfile.BadZipFile, zlib.error, RuntimeError, NotImplementedError) as error:
            raise SpanmillError(f"{path}: cannot unpack it ({error}). Download or unpack it again.") from None
        try:
            yield folder
        except SpanmillError as error:
            raise SpanmillError(str(error).replace(str(folder), str(path))) from None
