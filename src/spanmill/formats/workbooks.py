"""The cells of Excel workbooks. A cell is the text that it shows, or null where only Excel could tell."""

import re
import warnings
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from spanmill.errors import SpanmillError

_READABLE = (".xlsx", ".xlsm")
WORKBOOKS = (*_READABLE, ".xls", ".xlsb", ".ods", ".numbers")

_LITERAL = r'(?:"[^"]*"|\\.|[$€£¥ ])*'
_NUMBER = re.compile(
    rf"(?P<before>{_LITERAL})(?P<groups>#,##)?(?P<digits>0+)(?:\.(?P<places>0+))?(?P<power>E\+00)?"
    rf"(?P<percent>%)?(?P<after>{_LITERAL})"
)
_CURRENCY_OR_PADDING = re.compile(r"\[\$([^-\]]*)[^\]]*\]|[_*].")


def read_sheets(path: Path) -> dict[str, list[list[str | None]]]:
    """The rows of each visible sheet that holds anything."""
    import openpyxl

    if path.suffix.lower() not in _READABLE:
        raise SpanmillError(f"{path}: this kind of spreadsheet is not read. Save it as .xlsx or CSV.")
    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            sheets = {}
            for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # some programs state them wrongly
                rows = [[_shown(cell) for cell in row] for row in sheet.iter_rows()]
                if any(map(any, rows)) and sheet.sheet_state == "visible":
                    sheets[sheet.title] = rows
            return sheets
    except (BadZipFile, KeyError, ValueError, ParseError):
        raise SpanmillError(f"{path}: not a whole .xlsx workbook. Save it again, unlocked.") from None


def _shown(cell: Any) -> str | None:
    value = cell.value
    if value is None or isinstance(value, str):
        # Excel stores a typed #N/A as an error. Its other errors have replaced what was typed.
        return None if cell.data_type == "e" and value != "#N/A" else (value or "").strip(" \t\r\n")
    if isinstance(value, bool):
        return str(value).upper()
    if not isinstance(value, int | float):  # a date, whose spelling depends on the reader's country
        return None
    return f"{value:.15g}" if cell.number_format in ("General", "@") else _number(value, cell.number_format)


def _number(value: float, code: str) -> str | None:
    """A format's later sections are for negative numbers and for zero."""
    positive, *others = _CURRENCY_OR_PADDING.sub(lambda m: f'"{m[1] or ""}"', code).split(";")
    form = _NUMBER.fullmatch(positive)
    if not form or (value < 0 and others) or (value == 0 and others[1:]):
        return None
    places, size = len(form["places"] or ""), abs(value) * (100 if form["percent"] else 1)
    width = len(form["digits"]) + (places + 1 if places else 0)
    comma, notation = "," if form["groups"] else "", "E" if form["power"] else "f"
    digits = f"{size:0{width}{comma}.{places}{notation}}"
    before, after = (re.sub(r'["\\]', "", form[name]) for name in ("before", "after"))
    sign = "-" if value < 0 else ""
    return f"{sign}{before}{digits}{form['percent'] or ''}{after}".strip()
