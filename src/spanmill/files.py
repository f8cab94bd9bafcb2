"""Reading, hashing and all-or-nothing writing of files and folders."""

import errno
import hashlib
import json
import logging
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from spanmill.errors import SpanmillError

log = logging.getLogger(__name__)

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def decode_text(data: bytes) -> tuple[str, str]:
    """The text and its encoding: that of a byte-order mark, else UTF-8, else Windows-1252."""
    from bs4 import UnicodeDammit

    if not data:
        return "", "utf-8"
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    return decoded.unicode_markup or "", str(decoded.original_encoding)


def read_text(path: Path) -> str:
    """Decode a user's file."""
    data = path.read_bytes()
    text, encoding = decode_text(data)
    if "\0" in text:
        raise SpanmillError(f"{path}: this is not a text file. Unpack it, or save it as UTF-8.")
    if not encoding.startswith("utf"):
        _refuse_partly_utf8(data, path)
        log.warning("%s is not UTF-8, and was read as %s.", path, encoding)
    return text


def _refuse_partly_utf8(data: bytes, path: Path) -> None:
    """No one encoding is right for a file that has both characters in UTF-8 and bytes that are not."""
    text = data.decode(errors="surrogateescape")  # a stray byte b becomes the code point 0xDC00 + b
    stray, sound = re.search("[\udc80-\udcff]", text), re.search("[^\0-\x7f\udc80-\udcff]", text)
    if stray and sound:
        line, other = (len(re.findall("\r*\n|\r", text[: found.start()])) + 1 for found in (stray, sound))
        raise SpanmillError(
            f"{path}:{line}: the byte {ord(stray[0]) - 0xDC00:#x} is not UTF-8, but line {other} has "
            f"{sound[0]!r} in UTF-8. Type the stray character again, or save the whole file as UTF-8."
        )


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise SpanmillError(f"{path}: not valid JSON ({error}).") from None


def write_json(path: Path, value: Any) -> None:
    with atomic(path) as scratch:
        scratch.write_text(json.dumps(value, ensure_ascii=False) + "\n", encoding="utf-8")


def files_under(folder: Path) -> list[Path]:
    """Every file below `folder` that is not hidden, in an order that is the same on every system."""
    return list(_walk(folder, set()))


def _walk(folder: Path, above: set[Path]) -> Iterator[Path]:
    """`rglob` would pass over a linked folder. Only a link back to a folder `above` is not followed."""
    above = above | {folder.resolve()}
    for path in sorted(folder.glob("[!.]*"), key=lambda path: path.name):
        if path.is_file():
            yield path
        elif path.is_dir() and not any(outer.is_relative_to(path.resolve()) for outer in above):
            yield from _walk(path, above)


def digest(path: Path) -> str:
    """The SHA-256 of a file, or of a folder's `sha256sum` listing."""
    if path.is_dir():
        return digest_listing({file.relative_to(path).as_posix(): digest(file) for file in files_under(path)})
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest_listing(digests: dict[str, str]) -> str:
    """The SHA-256 of the `sha256sum` listing of files with these names and digests."""
    listing = "".join(f"{sha256}  {name}\n" for name, sha256 in digests.items())
    return hashlib.sha256(os.fsencode(listing)).hexdigest()


def digest_json(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def copy(source: Path, target: Path) -> None:
    """Copy a file or a folder, without its permissions: sources are often read-only."""
    for file in files_under(source) if source.is_dir() else [source]:
        destination = target / file.relative_to(source)
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, destination)


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """Yield a path to write a file or folder at. It replaces `target` only if the block succeeds."""
    if target.exists() and not (target.is_file() or target.is_dir()):
        raise SpanmillError(f"{target}: this is a pipe or a device. Name a file.")
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{target.name}.partial")
    displaced = scratch.with_suffix(".old.partial")
    remove(scratch)  # what a killed writer left
    try:
        yield scratch
        for weights in scratch.rglob("*.safetensors"):  # their library lets only the owner read them
            weights.chmod(scratch.stat().st_mode & 0o666)
        if scratch.is_dir() and target.is_dir():
            remove(displaced)
            target.rename(displaced)
        scratch.replace(target)
        remove(displaced)
    except OSError as error:
        if error.errno in NO_ROOM and not error.filename:
            error.filename = str(target)
        raise
    finally:
        remove(scratch)
