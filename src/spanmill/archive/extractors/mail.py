"""An e-mail message: who wrote to whom, the subject, and the body."""

import email
import platform
from email.headerregistry import HeaderRegistry
from email.message import Message
from email.policy import Compat32
from typing import cast

from spanmill.archive.extractors.characters import decode_declared, decode_escaped
from spanmill.archive.items import Extracted

NAME = f"email {platform.python_version()}"
HEADERS = ("From", "To", "Cc", "Subject")
# Read as free text: the parser of addresses drops or rewrites what is not a valid one.
FREE_TEXT = HeaderRegistry(use_default_map=False)


class _RawHeaders(Compat32):
    def header_fetch_parse(self, name: str, value: str) -> str:
        """Compat32 would blank out each byte of a header that is not ASCII."""
        return decode_escaped(value)


def parse(data: bytes) -> Message:
    if data.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")):  # saved from an editor
        data = decode_declared(data, None).encode()
    return email.message_from_bytes(data, policy=_RawHeaders())


def decode_header(value: str) -> str:
    value = value.replace("\r", "").replace("\n", "")
    return (str(FREE_TEXT("", value)) if "=?" in value else value).strip()


def children(part: Message) -> list[Message]:
    """The parts of a multipart. A forwarded message is a document of its own, and is not entered."""
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        return cast(list[Message], part.get_payload())
    return []


def is_body(part: Message) -> bool:
    """Whether a part without children belongs to the message's own text. All others are attachments."""
    # A multipart without children has lost its boundary.
    readable = part.get_content_type().startswith(("text/plain", "text/html", "multipart/"))
    return readable and part.get_content_disposition() != "attachment" and not part.get_filename()


def content(part: Message) -> bytes:
    return cast(bytes, part.get_payload(decode=True) or b"")


def extract(data: bytes) -> Extracted:
    message = parse(data)
    headers = [(name, decode_header(value)) for name in HEADERS for value in message.get_all(name, [])]
    return Extracted(_joined([*(f"{name}: {value}" for name, value in headers if value), _body(message)]))


def _body(part: Message) -> str:
    if parts := children(part):
        if part.get_content_subtype() == "alternative":
            # The plain version is sometimes a stub that asks for a better mail program.
            versions = [_body(version) for version in parts]
            longest = max(map(len, versions))
            return next(text for text in versions if 2 * len(text) >= longest)
        return _joined([_body(child) for child in parts])
    if not is_body(part):
        return ""
    text = decode_declared(content(part), part.get_content_charset())
    if part.get_content_subtype() == "html":
        from spanmill.archive.extractors.html import visible_text

        return visible_text(text)
    return text.replace("\r\n", "\n").strip()


def _joined(blocks: list[str]) -> str:
    return "\n\n".join(filter(None, blocks))
