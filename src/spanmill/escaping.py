"""Keeps foreign text from steering a terminal or reordering what stands around it."""

import re

_CONTROLS = [*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029]
_BIDI = [0x061C, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A)]

ESCAPES = {chr(code): ascii(chr(code))[1:-1] for code in _CONTROLS + _BIDI}
# A JSON writer escapes what lies below the space by itself, and leaves the rest.
JSON_ESCAPES = {character: f"\\u{ord(character):04x}" for character in ESCAPES if character > " "}

_UNSAFE = re.compile(f"[{''.join(ESCAPES)}]")
_LINE_BREAK = re.compile("\r\n|[\r\f\v\x85\u2028\u2029]")


def visible(text: str, keep: str = "") -> str:
    """Spell out control and bidi characters, as in `\\x1b`, except those in `keep`."""
    return _UNSAFE.sub(lambda found: found[0] if found[0] in keep else ESCAPES[found[0]], text)


def visible_lines(text: str) -> str:
    """Like `visible`, but keep tabs, and make every kind of line break a line feed."""
    return visible(_LINE_BREAK.sub("\n", text), keep="\t\n")


def visible_json(encoded: str) -> str:
    """The same JSON value, safe to print."""
    return _UNSAFE.sub(lambda found: JSON_ESCAPES.get(found[0], found[0]), encoded)


def valid_unicode(name: str) -> str:
    """Bytes of a file name or an argument that are not UTF-8 arrive as surrogates, which Parquet refuses."""
    return name if name.isascii() else name.encode(errors="backslashreplace").decode()
