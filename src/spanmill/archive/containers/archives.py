"""Zip and tar archives, and single compressed files. Nothing is written under a member's name."""

import bz2
import gzip
import lzma
import stat
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any, Self, cast

from spanmill.archive.containers.entries import CHUNK, Entry, Forward, check_size, metered, refusal_for
from spanmill.archive.containers.kinds import extension_of, kind_of, named_kind, unsupported
from spanmill.archive.extractors.docx import text_parts
from spanmill.archive.items import MEMBER, Item, Refused, is_litter

DECOMPRESSORS: dict[str, Any] = {"gzip": gzip.open, "bz2": bz2.open, "xz": lzma.open}
NOT_A_FILE = "This is a link or a device. Pack the file itself."
ENCRYPTED, UTF8_NAME = 0x1, 0x800  # flags of a zip member


def read_compressed(entry: Entry) -> Iterator[Entry]:
    """What is inside keeps the source, since it has no name of its own."""
    kind, name = kind_of(entry.name, entry.head), entry.name
    if named_kind(name) in DECOMPRESSORS:
        suffix = ".tar" if extension_of(name).startswith("t") else ""  # as in .tgz
        name = name.rpartition(".")[0] + suffix
    # A tar.gz is one container, but a gzip of a gzip must count, or it could go on for ever.
    depth = entry.depth + 1 if entry.size is None else entry.depth
    with DECOMPRESSORS[kind](Forward(entry.stream, entry.head)) as stream:
        yield Entry(entry.source, name, metered(stream, entry.limits), None, entry.limits, depth)


def read_zip(entry: Entry) -> Iterator[Item | Entry]:
    with entry.seekable() as stream, zipfile.ZipFile(stream) as archive:
        names = set(archive.namelist())
        parts = text_parts(archive)
        if parts and ("[Content_Types].xml" in names or named_kind(entry.name) == "docx"):
            yield _word_document(entry, stream, sum(part.file_size for part in parts))
        elif "[Content_Types].xml" in names or "mimetype" in names or named_kind(entry.name) == "office":
            raise unsupported("office", entry.name)
        elif extension_of(entry.name) in ("jar", "apk", "whl"):
            raise unsupported("program", entry.name)
        else:
            for member in sorted(archive.infolist(), key=lambda member: member.header_offset):
                if not member.filename.endswith("/") and not is_litter(member.filename):
                    yield from _zip_member(entry, archive, member)


def _word_document(entry: Entry, stream: IO[bytes], unpacked: int) -> Item:
    try:
        check_size(max(unpacked, stream.seek(0, 2)), entry.limits.reading)
        entry.limits.check_expansion(unpacked)
    except Refused as refused:
        return Item(entry.source, "docx", refusal=refused.refusal)
    entry.limits.spend(unpacked)
    stream.seek(0)
    return Item(entry.source, "docx", stream.read())


def _zip_member(entry: Entry, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[Item | Entry]:
    name = member.filename
    if not member.flag_bits & UTF8_NAME:
        with suppress(UnicodeError):  # macOS and Info-ZIP write UTF-8 without saying so
            name = name.encode("cp437").decode()
    try:
        if stat.S_ISLNK(member.external_attr >> 16):
            raise Refused("skipped", NOT_A_FILE)
        if member.flag_bits & ENCRYPTED:
            raise Refused("failed", "This member is encrypted. Unpack the zip with its password.")
        entry.limits.check_expansion(member.file_size)
        with archive.open(member) as stream:
            yield entry.member(name, metered(stream, entry.limits), member.file_size)
    except NotImplementedError:
        yield entry.refused_member(name, "skipped", "Its compression method is not read. Unpack the zip.")
    except Exception as error:
        yield Item(entry.source + MEMBER + name, refusal=refusal_for(error))


class _StrictHeader(tarfile.TarInfo):
    """`tarfile` takes a damaged or missing header for the end of the archive, and says nothing."""

    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> Self:
        try:
            return super().frombuf(buf, encoding, errors)
        except tarfile.HeaderError as error:
            if buf == bytes(tarfile.BLOCKSIZE):
                raise
            raise tarfile.ReadError(error) from None


def read_tar(entry: Entry) -> Iterator[Item | Entry]:
    stream = cast(IO[bytes], Forward(entry.stream, entry.head))
    with tarfile.open(fileobj=stream, mode="r|", tarinfo=_StrictHeader, encoding="utf-8") as archive:
        while member := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # or it keeps every header
            name = member.name.removeprefix("./")
            if member.isdir() or is_litter(name):
                continue
            if not member.isfile():
                yield entry.refused_member(name, "skipped", NOT_A_FILE)
                continue
            content = cast(IO[bytes], archive.extractfile(member))
            yield entry.member(
                name, metered(content, entry.limits) if member.issparse() else content, member.size
            )
        # Reading to the end also makes a decompressor verify its checksum.
        while rest := cast(IO[bytes], archive.fileobj).read(CHUNK):
            if rest.strip(b"\0"):
                raise Refused("failed", "More data follows the end of this tar. Unpack it with `tar -xi`.")
