"""The table of formats. A file is known by its suffix if it is binary, and by its content if it is text."""

import re
from collections.abc import Callable

from spanmill.errors import SpanmillError
from spanmill.files import read_text
from spanmill.formats import conllu, genia, json_files, pubtator, webanno
from spanmill.formats.arrow import read_parquet
from spanmill.formats.brackets import read_brackets
from spanmill.formats.brat import read_brat
from spanmill.formats.columns import read_columns
from spanmill.formats.companions import other_half
from spanmill.formats.delimited import find_delimiter, read_delimited
from spanmill.formats.docbin import read_docbin
from spanmill.formats.excel import read_excel
from spanmill.formats.options import ReadOptions, Source
from spanmill.formats.records import Record
from spanmill.formats.sides import OneSide
from spanmill.formats.workbooks import WORKBOOKS
from spanmill.tables import Examples

MAX_TEXT_BYTES = 1 << 30  # Arrow's 32-bit offsets must hold a decoded file

# A reader of tags gives rows. A reader of spans gives records, which `rows.from_records` checks and cuts.
Read = Examples | list[Record]

BY_SUFFIX: dict[str, Callable[[Source, ReadOptions], Read]] = {
    ".parquet": read_parquet,
    ".spacy": read_docbin,
    **dict.fromkeys(WORKBOOKS, read_excel),
    ".ann": read_brat,
}
BY_CONTENT: list[tuple[Callable[[str], object], Callable[[Source, str, ReadOptions], Read]]] = [
    (json_files.OPENING.match, json_files.read_json),
    (re.compile(r"\s*#begin document").match, read_brackets),
    (genia.OPENING.match, genia.read_genia),
    (webanno.OPENING.match, webanno.read_webanno),
    (pubtator.OPENING.match, pubtator.read_pubtator),
    (conllu.OPENING.match, conllu.read_conllu),
    (find_delimiter, read_delimited),
]
_ONE_SIDED = (
    read_docbin,
    read_brat,
    read_brackets,
    webanno.read_webanno,
    pubtator.read_pubtator,
    genia.read_genia,
)


def read_file(source: Source, options: ReadOptions) -> Read:
    suffix = ".ann" if other_half(source.path) else source.path.suffix.lower()
    if read_binary := BY_SUFFIX.get(suffix):
        _require_sides(read_binary, source, options)
        return read_binary(source, options)
    text = _text(source)
    read = next((read for fits, read in BY_CONTENT if fits(text)), read_columns)
    _require_sides(read, source, options)
    return read(source, text, options)


def _require_sides(reader: object, source: Source, options: ReadOptions) -> None:
    if options.both_sides and reader in _ONE_SIDED:
        raise OneSide(source.path)


def _text(source: Source) -> str:
    if source.path.stat().st_size > MAX_TEXT_BYTES:
        raise SpanmillError(f"{source.path}: larger than the limit of 1 GiB. Split it into several files.")
    text = read_text(source.path)
    if re.match(r"\s*<\?xml", text) and not genia.OPENING.match(text):
        raise SpanmillError(
            f"{source.path}: XML is not read, except GENIA's. Convert it to columns or JSON Lines."
        )
    return text
