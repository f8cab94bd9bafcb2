"""Text that Arrow can store, from bytes and from strings that were decoded leniently."""

import re

from spanmill.files import decode_text

SURROGATE = re.compile("[\ud800-\udfff]")


def decode_declared(data: bytes, charset: str | None) -> str:
    """Decode by the name of a charset, as browsers understand it."""
    import webencodings

    encoding = webencodings.lookup(charset or "")
    # ASCII and Latin-1 are names for Windows-1252, and are often stamped on what is really UTF-8.
    if encoding is None or encoding.name in ("windows-1252", "replacement"):
        return decode_text(data)[0]
    return webencodings.decode(data, encoding)[0]


def decode_escaped(text: str) -> str:
    """Finish decoding a string that was read with `surrogateescape`."""
    return text if _is_valid(text) else decode_text(text.encode(errors="surrogateescape"))[0]


def without_surrogates(text: str) -> str:
    """One replacement character for each, so that offsets stay true."""
    return text if _is_valid(text) else SURROGATE.sub("\ufffd", text)


def _is_valid(text: str) -> bool:
    try:
        return text.isascii() or bool(text.encode())  # several times faster than a search
    except UnicodeEncodeError:
        return False
