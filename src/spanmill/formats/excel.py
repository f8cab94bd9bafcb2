"""Excel workbooks whose sheets are token tables."""

from itertools import zip_longest

import pyarrow as pa
import pyarrow.compute as pc

from spanmill.formats.copies import name_copies
from spanmill.formats.layout import TITLE_ROWS, NoTags, role_of
from spanmill.formats.options import SPLIT, ReadOptions, Source
from spanmill.formats.splits import split_of
from spanmill.formats.tagged import with_entries
from spanmill.formats.token_tables import read_token_table
from spanmill.formats.workbooks import read_sheets
from spanmill.ledger import Entry
from spanmill.schemes import is_tag
from spanmill.tables import Examples


def read_excel(source: Source, options: ReadOptions) -> Examples:
    """Every sheet with tags. Sheets may be named after splits, or be annotators' copies."""
    sheets = {
        title: [pa.array(column, pa.string()) for column in zip_longest(*rows, fillvalue="")]
        for title, rows in read_sheets(source.path).items()
    }
    running = {title for title, columns in sheets.items() if _is_running_text(columns)}
    parts, entries = dict[str, Examples](), list[Entry]()
    for title, columns in sheets.items():
        sheet = Source(source.path.with_name(f"{source.path.name}[{title}]"), f"{source.name}[{title}]")
        try:
            if running and title not in running:
                raise NoTags(sheet.path)
            parts[title] = read_token_table(columns, sheet, options)
        except NoTags:
            entries.append(Entry("noted", "a sheet without tagged tokens is not read", sheet.name, 1, "", 0))
    if not parts:
        raise NoTags(source.path)
    if len(parts) > 1 and any(map(split_of, parts)):
        read = [part.with_columns({SPLIT: pa.repeat(title, len(part))}) for title, part in parts.items()]
    else:
        read = name_copies(list(parts.values()))
    return with_entries(Examples.concatenate(read), entries)


def _is_running_text(columns: list[pa.Array]) -> bool:
    """A legend or a tally has tags too, but each only once, and no column that is headed as tokens."""
    if any(role_of(cell or "") == "token" for column in columns for cell in column[:TITLE_ROWS].to_pylist()):
        return True
    counted = (pair for column in columns for pair in pc.value_counts(column).to_pylist())
    return any(pair["counts"] > 1 and is_tag(pair["values"] or "") for pair in counted)
