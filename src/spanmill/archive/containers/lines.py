"""The text of a table that is too large to decode at once."""

import io
from collections.abc import Iterator

from spanmill.archive.containers.entries import MEGABYTE, Entry
from spanmill.archive.extractors.characters import decode_escaped
from spanmill.archive.items import Reading, Refused


def open_text(entry: Entry) -> io.TextIOWrapper:
    """Bytes that are not UTF-8 are kept, for `decode_escaped`."""
    from bs4.dammit import EncodingDetector

    rest, encoding = EncodingDetector.strip_byte_order_mark(entry.head)
    stream = entry.forward()
    stream.read(len(entry.head) - len(rest))
    errors = "surrogateescape" if encoding in (None, "utf-8") else "replace"
    return io.TextIOWrapper(stream, encoding or "utf-8", errors, newline="")


def read_lines(text: io.TextIOWrapper, reading: Reading) -> Iterator[str]:
    while line := text.readline(longest_row(reading) + 1):
        check_row(len(line), reading)
        yield decode_escaped(line)


def longest_row(reading: Reading) -> int:
    """Bounds memory. It has a floor so that, under a low limit, a long row costs only itself."""
    return max(reading.max_megabytes, 100) * MEGABYTE


def check_row(length: int, reading: Reading) -> None:
    if length > longest_row(reading):
        reason = f"A row is over {longest_row(reading) // MEGABYTE} MB, and the table was read no further."
        raise Refused("skipped", f"{reason} Raise --max-megabytes.", retry=True)
