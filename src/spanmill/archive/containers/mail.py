"""Mailboxes, and messages with their attachments."""

import base64
import io
import mimetypes
import re
from collections.abc import Iterator
from email.message import Message
from functools import cache, partial
from itertools import chain, pairwise
from typing import cast

from spanmill.archive.containers.entries import CHUNK, MEGABYTE, Entry
from spanmill.archive.containers.kinds import named_kind
from spanmill.archive.extractors.characters import decode_declared, without_surrogates
from spanmill.archive.extractors.mail import children, content, decode_header, is_body, parse
from spanmill.archive.items import Item

DATED = re.compile(rb"From \S+ +\w{3},? +\w+ +\w+ [\d ]*\d:\d\d")
HEADER = re.compile(rb"[\w-]+:[ \t]")
ESCAPED = re.compile(rb">+From ")
FORWARDED = ("message/rfc822", "message/global")
# Python's own table, because the system's would make sources differ between machines.
_types = cache(mimetypes.MimeTypes)


def read_mbox(entry: Entry) -> Iterator[Entry]:
    for number, (data, size) in enumerate(_messages(entry), 1):
        message = entry.member(str(number), io.BytesIO(data), size)
        message.name += ".eml"
        yield message


def _messages(entry: Entry) -> Iterator[tuple[bytes, int]]:
    """Each message and its size. Of one that is over the limit, only the beginning is kept."""
    limit = entry.limits.reading.max_megabytes * MEGABYTE
    stream = entry.forward()
    if entry.head.startswith(b"\xef\xbb\xbf"):
        stream.read(3)
    kept: list[bytes] = []
    size = 0
    for line, following in pairwise(chain(iter(partial(stream.readline, 16 * CHUNK), b""), [b""])):
        # Not every writer escapes a line of the body that begins with "From ".
        if line.startswith(b"From ") and (DATED.match(line) or HEADER.match(following)):
            if size:
                yield b"".join(kept), size
            kept, size = [], 0
        elif size or line.strip():
            if size <= limit:
                kept.append(line[1:] if ESCAPED.match(line) else line)
            size += len(line)
    if size:
        yield b"".join(kept), size


def read_message(entry: Entry) -> Iterator[Item | Entry]:
    data = entry.read()
    yield Item(entry.source, "email", data)
    for number, part in enumerate(_attachments(parse(data)), 1):
        extension = _extension(part)
        name = without_surrogates(decode_header(part.get_filename("")) or f"attachment-{number}{extension}")
        if _is_encrypted(part):
            yield entry.refused_member(name, "failed", "The message is encrypted. Export it decrypted.")
            continue
        attached = _bytes(part)
        attachment = entry.member(name, io.BytesIO(attached), len(attached))
        if part.get_content_type() in FORWARDED or not named_kind(name):
            attachment.name += extension
        yield attachment


def _attachments(part: Message) -> Iterator[Message]:
    if _is_encrypted(part):
        yield part
    elif parts := children(part):
        for child in parts:
            yield from _attachments(child)
    elif not is_body(part):
        yield part


def _is_encrypted(part: Message) -> bool:
    return (
        part.get_content_type() == "multipart/encrypted" or part.get_param("smime-type") == "enveloped-data"
    )


def _extension(part: Message) -> str:
    kind = part.get_content_type()
    if kind == "application/octet-stream":
        return ""
    return ".eml" if kind in FORWARDED else _types().guess_extension(kind) or ""


def _bytes(part: Message) -> bytes:
    if part.is_multipart():  # a forwarded message or a delivery report, which the parser has taken apart
        inner = cast(list[Message], part.get_payload())
        policy = part.policy.clone(max_line_length=None, mangle_from_=False)
        data = b"".join(message.as_bytes(policy=policy) for message in inner)
        encoded = part.get("Content-Transfer-Encoding", "").strip().lower() == "base64"
        return base64.b64decode(data + b"==") if encoded and not inner[0].keys() else data
    charset = part.get_content_charset("utf-8")
    if part.get_content_maintype() == "text" and charset not in ("utf-8", "us-ascii"):
        # The charset is known only here. A byte-order mark overrules any that the content declares.
        return decode_declared(content(part), charset).encode("utf-8-sig")
    return content(part)
