"""Text, Markdown and the rows of tables. Offsets must hold in the user's file, so nothing is tidied."""

from spanmill.archive.items import Extracted, Refused
from spanmill.files import decode_text

NAME = "plain"
STRAY_NULS = 3


def extract(data: bytes) -> Extracted:
    text, encoding = decode_text(data)
    if "\0" in text and text.count("\0") > STRAY_NULS + len(text) // 1000:
        raise Refused("failed", "This is binary data, or UTF-16 with no byte-order mark. Save it as UTF-8.")
    return Extracted(text, note=None if encoding.startswith("utf") else f"Not UTF-8: read as {encoding}.")
