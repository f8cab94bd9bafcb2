"""Read a table of scores as people and spreadsheets save it, or say what is wrong with it."""

import csv
import io
import re
from collections.abc import Mapping
from math import isinf, isnan
from numbers import Real
from pathlib import Path
from statistics import median_high
from typing import NamedTuple

from spanmill.errors import SpanmillError
from spanmill.files import read_text
from spanmill.stats.records import ScoreTable

MISSING = re.compile(r"[-–—−?.]*|#?n[/.]?a\.?|nan|null|none|missing|\\n", re.IGNORECASE)
NUMBER = re.compile(r"([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d\d?)?)\s*%?", re.IGNORECASE)
SUMMARY = re.compile(
    r"(average|avg|mean|median|(grand |sub)?total|sum|overall)\.?:?( ranks?)?", re.IGNORECASE
)
COMMENTS = ("#", "```")
CORPUS_HEADINGS = ("corpus", "dataset")
REMARKS = re.compile(r"(remark|note|comment)s?", re.IGNORECASE)
LAYOUT = "Give a header of system names, then one row for each corpus: its name and a score for each system."
SEEDS = "Seeds are not independent corpora: average the seeds first."


class Row(NamedTuple):
    place: str
    name: str
    values: list[str]


def read_table(path: Path) -> ScoreTable:
    header, *rows = _rearranged(_from_header(path, _rows(path)))
    _check_header(header)
    _check_corpora(rows)
    if header.name and rows and all(re.fullmatch(r"\d*[.,]\d+%?", row.name) for row in rows):
        raise SpanmillError(f"{header.place}: the column {header.name!r} holds scores, not names. {LAYOUT}")
    _check_one_notation(rows)
    table = {row.name: _scores(row, header.values) for row in rows}
    if all(score is None for row in table.values() for score in row.values()):
        raise SpanmillError(f"{path}: the table holds no scores. {LAYOUT}")
    return table


def checked_table(table: ScoreTable) -> ScoreTable:
    """A table that was built in Python, with NaN read as missing."""
    if not isinstance(table, Mapping) or not all(isinstance(row, Mapping) for row in table.values()):
        raise SpanmillError("the table has another shape. Give a CSV path or {corpus: {system: score}}.")
    return {str(c): {str(s): _checked(c, s, score) for s, score in row.items()} for c, row in table.items()}


def _checked(corpus: str, system: str, score: object) -> float | None:
    if score is not None and (not isinstance(score, Real) or isinf(score)):
        raise SpanmillError(
            f"the score of {system!r} on {corpus!r} is {score!r}. "
            "Give one finite number, averaged over any seeds, or None for a missing run."
        )
    return None if score is None or isnan(score) else float(score)


def _rows(path: Path) -> list[Row]:
    try:
        text = read_text(path)
        lines = [line for line in text.splitlines() if line.strip()]
        # The comma comes last because it may be the decimal mark.
        delimiter = next((d for d in "\t;|" if 2 * sum(d in line for line in lines) > len(lines)), ",")
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        numbered = [(reader.line_num, [" ".join(cell.split()) for cell in cells]) for cells in reader]
    except (OSError, csv.Error) as error:
        raise SpanmillError(f"{path}: cannot be read ({error}). Give the path of a CSV file.") from None
    filled = {line: cells for line, cells in numbered if any(cells) and not cells[0].startswith(COMMENTS)}
    used = {index for cells in filled.values() for index, cell in enumerate(cells) if cell}
    kept = {
        line: [cell for index, cell in enumerate(cells) if index in used] for line, cells in filled.items()
    }
    return [Row(f"{path}:{line}", name, values) for line, (name, *values) in kept.items()]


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


def _check_header(header: Row) -> None:
    named = header.name.lower() in ("", *CORPUS_HEADINGS)
    if not named and all(NUMBER.fullmatch(v) or MISSING.fullmatch(v) for v in header.values):
        raise SpanmillError(f"{header.place}: expected the names of systems, found scores. {LAYOUT}")
    for index, system in enumerate(header.values):
        if not system or system in header.values[:index]:
            problem = f"two columns are named {system!r}" if system else "a column has no name"
            raise SpanmillError(f"{header.place}: {problem}. Give each system one column and its own name.")
        if system.lower() == "seed":
            raise SpanmillError(f"{header.place}: the table has a column of seeds. {SEEDS} {LAYOUT}")
        if system.lower() in CORPUS_HEADINGS:
            raise SpanmillError(f"{header.place}: the column {system!r} names corpora again. Delete it.")
        _check_not_summary(header.place, system)


def _check_corpora(rows: list[Row]) -> None:
    seen: dict[str, str] = {}
    for place, corpus, _ in rows:
        if not corpus:
            raise SpanmillError(f"{place}: the row has no corpus name. Put one in its first cell.")
        if (first := seen.setdefault(corpus.casefold(), place)) != place:
            raise SpanmillError(f"{place}: the corpus {corpus!r} already has a row, at {first}. {SEEDS}")
        _check_not_summary(place, corpus)


def _check_not_summary(place: str, name: str) -> None:
    if SUMMARY.fullmatch(name):
        raise SpanmillError(f"{place}: {name!r} sums up other scores and would count twice. Delete it.")


def _check_one_notation(rows: list[Row]) -> None:
    """Beside 85.2, 1,234 may be one or a thousand. Beside 85%, 0.9 may be more or less."""
    numbers = [(row.place, value) for row in rows for value in row.values if NUMBER.fullmatch(value)]
    marks = {mark for _, value in numbers for mark in ".%" if mark in value}
    for place, value in numbers:
        if "." in marks and re.search(r",\d{3}\b", value):
            raise SpanmillError(f"{place}: the comma in {value!r} is ambiguous. Use one decimal mark only.")
        if "%" in marks and "%" not in value and 0 < _number(value) <= 1:
            raise SpanmillError(f"{place}: {value!r} stands among percentages. Write all scores one way.")


def _scores(row: Row, systems: list[str]) -> dict[str, float | None]:
    if any(row.values) and len(row.values) != len(systems):
        raise SpanmillError(
            f"{row.place}: expected {len(systems)} scores, found {len(row.values)}. "
            "Write - for a missing run, and quote numbers that have a decimal comma."
        )
    for system, value in zip(systems, row.values):
        if not (NUMBER.fullmatch(value) or MISSING.fullmatch(value)):
            raise SpanmillError(
                f"{row.place}: {value!r} in the column {system!r} is not a number. "
                "Write one score, such as 85.2, or - for a missing run. Delete columns of remarks."
            )
    return {s: None if MISSING.fullmatch(value) else _number(value) for s, value in zip(systems, row.values)}


def _number(text: str) -> float:
    return float(text.rstrip("% ").replace(",", "."))
