"""What a file is: by its signature if it has one, else by its extension, else by how its text begins."""

import re

from spanmill.archive.items import Refused

HEAD = 4096  # bytes to look at
BOMS = (b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")
OFFICE = b"\xd0\xcf\x11\xe0"

SIGNATURES = {
    "tar": rb".{257}ustar[\0 ][0 ]",  # first, since a tar begins with a name that could be anything
    "pdf": rb"%PDF-\d",
    "zip": rb"PK(?:\x03\x04|\x05\x06)",
    "gzip": rb"\x1f\x8b\x08",
    "bz2": rb"BZh[1-9](?:1AY&SY|\x17rE8P)",
    "xz": rb"\xfd7zXZ\0",
    "parquet": rb"PAR1\x15",
    "arrow": rb"ARROW1\0\0",
    "image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP",
    "program": rb"\x7fELF|\xcf\xfa\xed\xfe|MZ.\0",
    "archive": rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd",
    "office": OFFICE + rb"|\{\\rtf",
}
EXTENSIONS = {
    "text": "txt text",
    "markdown": "md markdown",
    "html": "html htm xhtml",
    "pdf": "pdf",
    "docx": "docx docm dotx",
    "email": "eml",
    "mbox": "mbox mbx",
    "zip": "zip",
    "tar": "tar",
    "gzip": "gz tgz",
    "bz2": "bz2 tbz tbz2",
    "xz": "xz txz",
    "jsonl": "jsonl ndjson",
    "json": "json",
    "csv": "csv",
    "tsv": "tsv",
    "parquet": "parquet",
    "arrow": "arrow feather",
    "image": "png jpg jpeg gif tif tiff bmp webp heic svg ico eps",
    "media": "mp3 mp4 m4a wav ogg flac mov avi mkv",
    "program": "exe dll so dylib class pyc",
    "archive": "7z rar zst",
    "office": "doc xls xlsx xlsm ppt pptx odt ods odp rtf epub pages numbers msg pst ps",
}
BEGINNINGS = {
    "html": rb"(?i:(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html))",
    "mbox": rb"From [^\n]*\d:\d\d[^\n]*\n[\w-]+:",
    "email": rb"(?:[\w-]+:[^\n]*\n(?:[ \t][^\n]*\n)*)*?(?i:Message-ID|Received|MIME-Version):",
    "binary": rb"[^\0]*\0",
}
UNSUPPORTED = {
    "image": "This is an image{}. If it shows text, it needs OCR.",
    "media": "This is sound or video{}, not a document.",
    "program": "This is an executable{}, not a document.",
    "archive": "This kind of archive{} is not read. Unpack it, or pack it as zip or tar.",
    "office": "This office format{} is not read. Save it as DOCX, PDF, CSV or EML.",
    "binary": "This is binary data{} of no known type. If it is a document, save it as UTF-8 text.",
}


def _any_of(patterns: dict[str, bytes]) -> re.Pattern[bytes]:
    return re.compile(b"|".join(b"(?P<%b>%b)" % (k.encode(), p) for k, p in patterns.items()), re.DOTALL)


_SIGNATURE, _BEGINNING = _any_of(SIGNATURES), _any_of(BEGINNINGS)
_BY_EXTENSION = {extension: kind for kind, listed in EXTENSIONS.items() for extension in listed.split()}


def extension_of(name: str) -> str:
    _, dot, extension = name.rpartition("/")[2].rpartition(".")
    return extension.lower() if dot else ""


def named_kind(name: str) -> str | None:
    return _BY_EXTENSION.get(extension_of(name))


def kind_of(name: str, head: bytes) -> str:
    """The kind of a document or container. Refuses those that are not read."""
    kind = named_kind(name)
    if kind == "docx" and head.startswith(OFFICE):
        reason = "This Word file is encrypted, or in the old format. Save it as DOCX without a password."
        raise Refused("failed", reason)
    found = _SIGNATURE.match(head)
    if not (found or kind or head.startswith(BOMS)):
        found = _BEGINNING.match(head)
    if found:
        kind = found.lastgroup
    if kind in UNSUPPORTED:
        raise unsupported(kind, name)
    return kind or "text"


def unsupported(kind: str, name: str) -> Refused:
    extension = extension_of(name)
    named = extension.isascii() and extension.isalnum() and named_kind(name) in (kind, None)
    return Refused("skipped", UNSUPPORTED[kind].format(f" (.{extension})" if named else ""))
