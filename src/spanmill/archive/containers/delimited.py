"""CSV and TSV, as programs and spreadsheets save them. Every cell stays text."""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import islice

from spanmill.archive.containers.entries import Entry
from spanmill.archive.containers.kinds import named_kind
from spanmill.archive.containers.lines import check_row, open_text, read_lines
from spanmill.archive.containers.rows import Row, find_text_column, missing_column, row_items
from spanmill.archive.items import Item, Reading, Refusal, Refused

TITLE_LINES = 50  # that may stand above the header


class _Lines:
    """Remembers the lines of the current row, so that those a stray quote swallowed can be read again."""

    def __init__(self, lines: Iterator[str], reading: Reading) -> None:
        self.lines, self.reading = lines, reading
        self.returned: deque[str] = deque()
        self.taken: list[str] = []
        self.length = 0

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        self.taken.append(self.returned.popleft() if self.returned else next(self.lines))
        self.length += len(self.taken[-1])
        check_row(self.length, self.reading)
        return self.taken[-1]

    def start_row(self) -> None:
        self.taken, self.length = [], 0

    def keep_first(self) -> str:
        self.returned.extendleft(reversed(self.taken[1:]))
        return self.taken[0].rstrip("\r\n")


def read_delimited(entry: Entry) -> Iterator[Item]:
    csv.field_size_limit(2**31 - 1)
    reading = entry.limits.reading
    lines = read_lines(open_text(entry), reading)
    names, delimiter = _header(lines, "\t,;|" if named_kind(entry.name) == "tsv" else ",;\t|", reading)
    return row_items(entry.source, _rows(_Lines(lines, reading), names, delimiter), reading)


def _header(lines: Iterator[str], delimiters: str, reading: Reading) -> tuple[list[str], str]:
    """The first line that names the text column, and the delimiter with which it does."""
    above, widest = 0, list[str]()
    for line in islice(lines, TITLE_LINES):
        splits = [(next(csv.reader([line], delimiter=d, skipinitialspace=True), []), d) for d in delimiters]
        splits.sort(key=lambda split: -len(split[0]))
        filled = [name for name in splits[0][0] if name.strip()]
        # Under a line as wide as itself, this is a row that happens to hold the word "text".
        if above <= 1 or above < len(filled):
            for names, delimiter in splits:
                if find_text_column(names, reading):
                    return names, delimiter
        above = len(filled)
        if len(widest) <= 1:  # a title, so far
            widest = max(widest, filled, key=len)
    if not widest:
        raise Refused("no_text", "The table has no rows.")
    raise missing_column(reading.text_column or "text", widest, "--text-column")


def _rows(lines: _Lines, names: list[str], delimiter: str) -> Iterator[Row]:
    # Of two columns with one name, the second gets a suffix rather than hiding the first.
    names = [name if name not in names[:place] else f"{name}.{place}" for place, name in enumerate(names)]
    for cells in _cells(lines, delimiter):
        if cells is None:
            yield Refusal("failed", "A quote in this row is never closed. Close it, and double inner quotes.")
        elif len(names) == 1 and cells:
            yield {names[0]: delimiter.join(cells)}
        elif any(cell.strip() for cell in cells[len(names) :]):
            reason = f"The row has {len(cells)} cells and the header {len(names)}."
            yield Refusal("failed", f"{reason} Put quotes around a cell that contains {delimiter!r}.")
        elif len(cells) > 1 or (cells and cells[0].strip("\x1a \t")):
            yield dict.fromkeys(names, "") | dict(zip(names, cells))


def _cells(lines: _Lines, delimiter: str) -> Iterator[list[str] | None]:
    reader = csv.reader(lines, delimiter=delimiter, strict=True)
    while True:
        lines.start_row()
        try:
            yield next(reader)
        except StopIteration:
            return
        except csv.Error:
            # Files written without quoting have cells such as: "No," she said.
            line = lines.keep_first()
            yield line.split(delimiter) if delimiter == "\t" or line.count('"') % 2 == 0 else None
