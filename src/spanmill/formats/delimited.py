"""CSV and TSV files as a grid of text. No cell is taken for a number, a date or a missing value."""

import csv
import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from spanmill.errors import SpanmillError
from spanmill.formats.headings import count_sentences
from spanmill.formats.layout import TITLE_ROWS, find_header
from spanmill.formats.lines import with_newlines
from spanmill.formats.options import ReadOptions, Source
from spanmill.formats.token_tables import read_token_table
from spanmill.schemes import is_tag
from spanmill.tables import Examples

_SAMPLE_CHARACTERS = 20_000
_BLOCK_BYTES = 1 << 22
_BARE_QUOTE = re.compile(r'(?m)(?:^|\t)"(?!(?:[^"\t]|"")*+"(?:\t|\r|$))')


def find_delimiter(text: str) -> str | None:
    """The one under which there is a header, or a column of tags. Plain tabs are for the column reader."""
    lines = text[:_SAMPLE_CHARACTERS].splitlines()[: 10 * TITLE_ROWS]
    splits = {d: [[cell.strip() for cell in _cells(line, d)] for line in lines] for d in "\t,;|"}
    for delimiter, rows in splits.items():
        if find_header(rows) is not None:
            return delimiter
    for delimiter, rows in splits.items():
        filled = [row for row in rows if any(row)]
        tagged = [row for row in filled if len(row) > 1 and any(is_tag(c) and "\t" not in c for c in row)]
        if 2 * len(tagged) > len(filled):
            return delimiter if delimiter != "\t" or _is_spreadsheet(rows) else None
    return None


def _is_spreadsheet(rows: list[list[str]]) -> bool:
    """Whether a TSV file has a header in unknown words, or numbers its sentences instead of parting them."""
    first = next((row for row in rows if len(row) > 1 and not row[0].startswith(("#", "-DOCSTART-"))), [])
    has_prefixes = any(cell.startswith(("B-", "I-")) for row in rows for cell in row)
    if has_prefixes and first and not any(is_tag(cell) or cell == "0" for cell in first):
        return True
    return len(first) > 2 and all(rows) and count_sentences([row[0] for row in rows]) > 0


def read_delimited(source: Source, text: str, options: ReadOptions) -> Examples:
    try:
        return read_token_table(_columns(text, find_delimiter(text) or ","), source, options)
    except pa.ArrowInvalid:  # a row longer than a block
        raise SpanmillError(
            f'{source.path}: a quote is never closed. Write a quotation mark as """".'
        ) from None


def _columns(text: str, delimiter: str) -> list[pa.Array]:
    # A TSV file is seldom quoted, and then its tokens may be quotation marks.
    quote = '"' if delimiter != "\t" or not ('"' in text and _BARE_QUOTE.search(text)) else ""
    lines = text[:_SAMPLE_CHARACTERS].splitlines()
    width = int(np.bincount([len(_cells(line, delimiter)) for line in lines if delimiter in line]).argmax())
    misfits: dict[int, list[str]] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        misfits[row.number - 1] = _cells(row.text, delimiter) if quote else row.text.split(delimiter)
        return "skip"

    names, data = list(map(str, range(width))), with_newlines(text).encode()
    table = pyarrow.csv.read_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=_BLOCK_BYTES),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter,
            quote_char=quote or False,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )
    return _with_rows(
        [pc.ascii_trim_whitespace(column).combine_chunks() for column in table.columns], misfits
    )


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=delimiter != "\t"), [])
    except csv.Error:
        return line.split(delimiter)


def _with_rows(columns: list[pa.Array], rows: dict[int, list[str]]) -> list[pa.Array]:
    """Put back the rows of another width, such as titles."""
    if not rows:
        return columns
    count, width = len(columns[0]), min(max(map(len, rows.values())), len(columns) + 10)
    order = np.insert(
        np.arange(count), np.array(list(rows)) - np.arange(len(rows)), count + np.arange(len(rows))
    )
    columns = columns + [pa.repeat("", count)] * (width - len(columns))
    extra = [
        pa.array(["".join(row[i : i + 1]).strip() for row in rows.values()]) for i in range(len(columns))
    ]
    return [pa.concat_arrays(pair).take(order) for pair in zip(columns, extra)]
