"""Read a table of scores as people and spreadsheets save it, or say what is wrong with it."""

import re
from collections.abc import Mapping
from math import isinf, isnan
from numbers import Real
from pathlib import Path

from spanmill.errors import SpanmillError
from spanmill.stats.records import ScoreTable
from spanmill.stats.table_rows import CORPUS_HEADINGS, LAYOUT, MISSING, NUMBER, Row, read_rows

SUMMARY = re.compile(
    r"(average|avg|mean|median|(grand |sub)?total|sum|overall|ø)\.?:?( ranks?)?", re.IGNORECASE
)
COUNTS = re.compile(
    r"((n|num|train|test)[ _]|# ?)?(sentences|tokens|words|documents|docs|entities|mentions|size|support)",
    re.IGNORECASE,
)
SEEDS = "Seeds are not independent corpora: average the seeds first."


def read_table(path: Path) -> ScoreTable:
    header, *rows = read_rows(path)
    _check_header(header)
    _check_corpora(rows)
    if header.name and rows and all(re.fullmatch(r"\d*[.,]\d+%?", row.name) for row in rows):
        raise SpanmillError(f"{header.place}: the column {header.name!r} holds scores, not names. {LAYOUT}")
    _check_one_notation(rows)
    table = {row.name: _scores(row, header.values) for row in rows}
    if all(score is None for row in table.values() for score in row.values()):
        raise SpanmillError(f"{path}: the table holds no scores. {LAYOUT}")
    _check_one_scale(header, rows)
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


def _check_one_scale(header: Row, rows: list[Row]) -> None:
    """A column of counts would always win, and one of fractions would always lose to percentages."""
    columns = {
        system: numbers
        for index, system in enumerate(header.values)
        if (
            numbers := list(
                filter(NUMBER.fullmatch, (v for row in rows for v in row.values[index : index + 1]))
            )
        )
    }
    tops = {system: max(map(_number, numbers)) for system, numbers in columns.items()}
    for system, numbers in columns.items():
        is_large = all(number.isdecimal() and int(number) > 100 for number in numbers)
        if COUNTS.fullmatch(system) or (is_large and min(tops.values()) <= 100):
            raise SpanmillError(f"{header.place}: the column {system!r} holds counts, not scores. Delete it.")
        is_fraction = tops[system] <= 1 and any("%" not in n and 0 < _number(n) < 1 for n in numbers)
        if is_fraction and (others := [other for other, top in tops.items() if 10 < top <= 100]):
            raise SpanmillError(
                f"{header.place}: {system!r} is scored from 0 to 1, and {others[0]!r} from 0 to 100. "
                "Write all scores one way, or mark small percentages with %."
            )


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
