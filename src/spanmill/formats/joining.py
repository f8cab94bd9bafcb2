"""Joins what the readers gave for some files into one table."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

from spanmill.errors import SpanmillError
from spanmill.formats.copies import drop_superseded, drop_untouched, name_annotators, name_copies
from spanmill.formats.label_studio import ONLY_PREDICTED
from spanmill.formats.options import ReadOptions
from spanmill.formats.readers import Read
from spanmill.formats.records import Record
from spanmill.formats.rows import from_records
from spanmill.formats.span_records import NO_KEY
from spanmill.ledger import Ledger
from spanmill.tables import Examples


def join_files(read: Iterable[Read], place: Path, options: ReadOptions) -> Examples:
    """The records of all files are judged together, since they may be copies of each other."""
    parts: list[Examples] = []
    dropped: set[str] = set()
    for are_records, group in groupby(read, lambda file: isinstance(file, list)):
        if are_records:
            records = _named([file for file in group if isinstance(file, list)])
            parts.append(from_records(records if options.trusting else drop_untouched(records), options))
            if not len(parts[-1]):
                dropped |= {record.dropped for record in records} - {NO_KEY}
        else:
            tagged = [file for file in group if isinstance(file, Examples)]
            lack_ids = all(file.table["doc_id"].null_count for file in tagged)
            parts += name_copies(tagged) if lack_ids else tagged  # or else their ids show the copies
    examples = Examples.concatenate(parts)
    if not len(examples) and examples.ledger.entries():
        raise _all_left_out(examples.ledger, dropped, place)
    return examples


def _named(files: list[list[Record]]) -> Sequence[Record]:
    records = [record for file in files for record in file]
    return name_annotators(drop_superseded(records)) if len(files) > 1 else records


def _all_left_out(ledger: Ledger, dropped: set[str], place: Path) -> SpanmillError:
    """No option brings back what was left out for a reason in `dropped`."""
    first, remedy = ledger.entries()[0], "Correct or finish the labels."
    if ONLY_PREDICTED in dropped:
        remedy += " To read the predictions as labels, pass --tag-column predictions."
    elif ledger.counts("left out").keys() - dropped:
        remedy += " If what is not labelled is no entity, pass --assume-complete."
    cause = (
        f"{place}: every record was left out. {first.source}:{first.line}: {first.detail or first.reason}."
    )
    return SpanmillError("\n".join([cause, *ledger.summary(), remedy]))
