"""Excel workbooks. A cell is the text that it shows, or null where only Excel could tell what that is."""

import re
import warnings
from itertools import zip_longest
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import pyarrow as pa

from spanmill.errors import SpanmillError
from spanmill.formats.layout import NoTags
from spanmill.formats.options import SPLIT, ReadOptions, Source
from spanmill.formats.splits import split_of
from spanmill.formats.tagged import with_entries
from spanmill.formats.token_tables import read_token_table
from spanmill.ledger import Entry
from spanmill.tables import Examples

_FIXED = re.compile(r"(?P<groups>#,##)?(?P<digits>0+)(?:\.(?P<places>0+))?(?P<percent>%)?")


def read_excel(source: Source, options: ReadOptions) -> Examples:
    """Every sheet with tags. Sheets that are named after splits are those splits."""
    parts, entries = dict[str, Examples](), list[Entry]()
    for title, columns in _sheets(source).items():
        sheet = Source(source.path.with_name(f"{source.path.name}[{title}]"), f"{source.name}[{title}]")
        try:
            parts[title] = read_token_table(columns, sheet, options)
        except NoTags:
            entries.append(Entry("noted", "a sheet without entity tags is not read", sheet.name, 1, "", 0))
    if not parts:
        raise NoTags(source.path)
    if len(parts) > 1 and any(map(split_of, parts)):
        parts = {title: p.with_columns({SPLIT: pa.repeat(title, len(p))}) for title, p in parts.items()}
    return with_entries(Examples.concatenate(list(parts.values())), entries)


def _sheets(source: Source) -> dict[str, list[pa.Array]]:
    import openpyxl

    try:
        with source.path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            sheets = {}
            for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # some programs state them wrongly
                rows = [[_shown(cell) for cell in row] for row in sheet.iter_rows()]
                if any(map(any, rows)) and sheet.sheet_state == "visible":
                    sheets[sheet.title] = [pa.array(c, pa.string()) for c in zip_longest(*rows, fillvalue="")]
            return sheets
    except (BadZipFile, KeyError, ValueError, ParseError):
        raise SpanmillError(f"{source.path}: not a whole .xlsx workbook. Save it again, unlocked.") from None


def _shown(cell: Any) -> str | None:
    value = cell.value
    if value is None or isinstance(value, str):
        return None if cell.data_type == "e" and value != "#N/A" else (value or "").strip(" \t\r\n")
    if isinstance(value, bool):
        return str(value).upper()
    if not isinstance(value, int | float):  # a date, whose spelling depends on the reader's country
        return None
    if cell.number_format in ("General", "@"):
        return f"{value:.15g}"
    if not (form := _FIXED.fullmatch(cell.number_format)):
        return None
    places, value = len(form["places"] or ""), value * 100 if form["percent"] else value
    width = len(form["digits"]) + (places and places + 1)
    return f"{value:0{width}{',' * bool(form['groups'])}.{places}f}{form['percent'] or ''}"
