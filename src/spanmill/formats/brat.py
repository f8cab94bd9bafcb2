"""brat's standoff files: a text in x.txt, and its annotations in x.ann."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from spanmill.errors import SpanmillError
from spanmill.files import read_text
from spanmill.formats.companions import other_half
from spanmill.formats.options import ReadOptions, Source
from spanmill.formats.records import RELATIONS, Mention, Record, records_of
from spanmill.tables import Examples

_SPAN = re.compile(r"T\S*\s+(\S.*?) +(\d+) (?:\d+;\d+ )*(\d+)(?:\s(.*))?")
_ANNOTATOR_FILE = "annotator.conf"
_NOT_IN_TYPES = re.compile(r"[^\w-]")


def read_brat(source: Source, options: ReadOptions) -> list[Record]:
    if not (other := other_half(source.path)):
        raise SpanmillError(f"{source.path}: its text is missing. Put {source.path.stem}.txt beside it.")
    if other.suffix.lower() == ".ann":
        return read_brat(Source(other, source.name[: -len(other.suffix)] + other.suffix), options)
    lines = list(enumerate(map(str.strip, re.split(r"\r*\n|\r", read_text(source.path))), 1))
    mentions = [_mention(line, number) for number, line in lines if re.match(r"T\S*\d\s", line)]
    note = RELATIONS if any(re.match(r"[REAMN*]\d*\s", line) for _, line in lines) else ""
    who = _annotator(source.path.parent)
    return [Record(source, 1, read_text(other), mentions, annotator=who, unconfirmed=True, note=note)]


def _annotator(folder: Path) -> str | None:
    """The name that `write_brat` left, unless the folder has since been copied for somebody else."""
    name = read_text(file) if (file := folder / _ANNOTATOR_FILE).exists() else None
    return name if name and brat_name(name) == folder.resolve().name else None


def _mention(line: str, number: int) -> Mention:
    if not (match := _SPAN.fullmatch(line)):
        return Mention(0, 0, "", line=number, fault=f"the line is {line!r}")
    label, start, end, stated = match.groups()
    return Mention(int(start), int(end), label, stated, number, gapped=";" in line[: match.end(3)])


def write_brat(examples: Examples, folder: Path) -> None:
    """A pair of files for each document, in a subfolder for each annotator."""
    numbers: dict[object, int] = {}
    by_document = groupby(enumerate(records_of(examples)), lambda n: (n[1].doc_id or n[0], n[1].annotator))
    folder.mkdir()
    for (document, annotator), rows in by_document:
        number = numbers.setdefault(document, len(numbers) + 1)
        stem = folder / brat_name(annotator or "") / f"{number:0{len(str(len(examples)))}}"
        while stem.with_suffix(".txt").exists():
            stem = stem.with_name(f"{stem.name}b")
        if annotator and not stem.parent.exists():
            stem.parent.mkdir()
            stem.with_name(_ANNOTATOR_FILE).write_bytes(annotator.encode())
        text, mentions = _joined([record for _, record in rows])
        stem.with_suffix(".txt").write_bytes(text.encode())
        stem.with_suffix(".ann").write_bytes("".join(_lines(text, mentions)).encode())
    types = "".join(f"{brat_name(label)}\n" for label in examples.span_array.counts())
    (folder / "annotation.conf").write_bytes(
        f"[entities]\n{types}[relations]\n[events]\n[attributes]\n".encode()
    )


def brat_name(name: str) -> str:
    return _NOT_IN_TYPES.sub("_", name)


def _joined(records: list[Record]) -> tuple[str, list[Mention]]:
    mentions, base = [], 0
    for record in records:
        mentions += [Mention(base + m.start, base + m.end, m.label) for m in record.mentions]
        base += len(record.text) + 1
    return "\n".join(record.text for record in records), mentions


def _lines(text: str, mentions: list[Mention]) -> Iterator[str]:
    """A span cannot hold a line break, so it gets a fragment on each line."""
    fragment = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")
    for number, (start, end, label, *_) in enumerate(mentions, 1):
        parts = list(fragment.finditer(text, start, end))
        edges = ";".join(f"{part.start()} {part.end()}" for part in parts) or f"{start} {end}"
        yield f"T{number}\t{brat_name(label)} {edges}\t{' '.join(part[0] for part in parts)}\n"
