"""The header and the rows of a table of scores, as people and spreadsheets save it."""

import csv
import io
import re
from pathlib import Path
from statistics import median_high
from typing import NamedTuple

from spanmill.errors import SpanmillError
from spanmill.files import read_text
from spanmill.formats.workbooks import WORKBOOKS, read_sheets

MISSING = re.compile(r"[-–—−?.]*|#?n[/.]?a\.?|nan|null|none|missing|\\n", re.IGNORECASE)
NUMBER = re.compile(r"([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d\d?)?)\s*%?", re.IGNORECASE)
COMMENTS = ("#", "```")
CORPUS_HEADINGS = ("corpus", "dataset")
REMARKS = re.compile(r"(remark|note|comment)s?", re.IGNORECASE)
LAYOUT = "Give a header of system names, then one row for each corpus: its name and a score for each system."


class Row(NamedTuple):
    place: str
    name: str
    values: list[str]


def read_rows(path: Path) -> list[Row]:
    """The header, then a row for each corpus."""
    return _rearranged(_without_index(_from_header(path, _rows(path))))


def _rows(path: Path) -> list[Row]:
    try:
        lines = _sheet(path) if path.suffix.lower() in WORKBOOKS else _delimited(read_text(path))
    except (OSError, csv.Error) as error:
        raise SpanmillError(f"{path}: cannot be read ({error}). Give the path of a CSV file.") from None
    numbered = [(line, [" ".join(cell.split()) for cell in cells]) for line, cells in lines]
    filled = {line: cells for line, cells in numbered if any(cells) and not cells[0].startswith(COMMENTS)}
    used = {index for cells in filled.values() for index, cell in enumerate(cells) if cell}
    kept = {
        line: [cell for index, cell in enumerate(cells) if index in used] for line, cells in filled.items()
    }
    return [Row(f"{path}:{line}", name, values) for line, (name, *values) in kept.items()]


def _delimited(text: str) -> list[tuple[int, list[str]]]:
    lines = [line for line in text.splitlines() if line.strip()]
    # The comma comes last because it may be the decimal mark.
    delimiter = next((d for d in "\t;|" if 2 * sum(d in line for line in lines) > len(lines)), ",")
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    return [(reader.line_num, cells) for cells in reader]


def _sheet(path: Path) -> list[tuple[int, list[str]]]:
    if len(sheets := read_sheets(path)) != 1:
        raise SpanmillError(
            f"{path}: it has {len(sheets)} filled sheets. Save the one with the scores as CSV."
        )
    (rows,) = sheets.values()
    width = max(map(len, rows))
    return [
        (line, ["a date or an error" if cell is None else cell for cell in row] + [""] * (width - len(row)))
        for line, row in enumerate(rows, 1)
    ]


def _without_index(rows: list[Row]) -> list[Row]:
    """pandas and R number the rows in a column without a name, before the names of the corpora."""
    header, *body = rows
    if (
        header.name in ("", "Unnamed: 0")
        and all(row.name.isdecimal() and row.values for row in body)
        and not all(NUMBER.fullmatch(row.values[0]) or MISSING.fullmatch(row.values[0]) for row in body)
    ):
        return [Row(place, values[0], values[1:]) for place, _, values in rows]
    return rows


def _from_header(path: Path, rows: list[Row]) -> list[Row]:
    """Skip titles, which fill fewer cells than a typical row does."""
    widths = [sum(map(bool, row.values)) for row in rows]
    if not any(widths):
        raise SpanmillError(f"{path}: found no columns separated by commas, semicolons or tabs. {LAYOUT}")
    typical = median_high(filter(None, widths))
    named = [index for index, row in enumerate(rows) if row.name.lower() in CORPUS_HEADINGS and widths[index]]
    return rows[min(named + [index for index, width in enumerate(widths) if width >= typical]) :]


def _rearranged(rows: list[Row]) -> list[Row]:
    """The column that is headed as the corpus comes first, and columns of remarks go."""
    names = [rows[0].name, *rows[0].values]
    first = next((index for index, name in enumerate(names) if name.lower() in CORPUS_HEADINGS), 0)
    moved = {first, *(index for index, name in enumerate(names) if REMARKS.fullmatch(name))}
    return [
        Row(place, "".join(cells[first : first + 1]), [c for i, c in enumerate(cells) if i not in moved])
        for place, cells in ((row.place, [row.name, *row.values]) for row in rows)
    ]
