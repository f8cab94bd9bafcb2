"""Opens containers within containers, and keeps each fault to the entry that has it."""

from collections.abc import Callable, Iterator
from typing import BinaryIO

from spanmill.archive.containers import archives, arrow, delimited, mail, records
from spanmill.archive.containers.entries import Entry, Limits, refusal_for
from spanmill.archive.containers.kinds import HEAD, kind_of
from spanmill.archive.items import Item, Reading, Refused

# A container yields documents, and entries that are still to be opened.
CONTAINERS: dict[str, Callable[[Entry], Iterator[Item | Entry]]] = {
    "zip": archives.read_zip,
    "tar": archives.read_tar,
    "gzip": archives.read_compressed,
    "bz2": archives.read_compressed,
    "xz": archives.read_compressed,
    "email": mail.read_message,
    "mbox": mail.read_mbox,
    "jsonl": records.read_json,
    "json": records.read_json,
    "csv": delimited.read_delimited,
    "tsv": delimited.read_delimited,
    "parquet": arrow.read_parquet,
    "arrow": arrow.read_arrow,
}


def unpack(source: str, stream: BinaryIO, size: int, reading: Reading) -> Iterator[Item]:
    """The documents of one file: at least one. Bad input never raises, and `stream` is left open."""
    return _items(Entry(source, source, stream, size, Limits(reading, size), is_file=True))


def _items(entry: Entry) -> Iterator[Item]:
    kind, empty = "", True
    try:
        if entry.depth > (limit := entry.limits.reading.max_depth):
            raise Refused("skipped", f"It is nested more than {limit} deep. Raise --max-depth.", retry=True)
        entry.take_head(HEAD)
        if not entry.head:
            raise Refused("no_text", "The file is empty.")
        kind = kind_of(entry.name, entry.head)
        if kind not in CONTAINERS:
            yield Item(entry.source, kind, entry.read(), is_file=entry.is_file)
            return
        for found in CONTAINERS[kind](entry):
            empty = False
            if isinstance(found, Item):
                yield found
            else:
                yield from _items(found)
        if empty:
            raise Refused("no_text", f"This {kind} file holds no documents.")
    except Exception as error:  # parsers raise nearly every type on damaged input
        yield Item(entry.source, kind, refusal=refusal_for(error))
