"""The one way from records of text and spans to rows."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, islice, pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from spanmill.formats.documents import content_id
from spanmill.formats.options import PARTIAL, RUNNING_TEXT, SPLIT, ReadOptions
from spanmill.formats.placing import FAULTY, Placed, place
from spanmill.formats.records import ONE_SENTENCE, Record
from spanmill.formats.shifts import with_usual_offsets
from spanmill.formats.units import depends_on_unit, find_unit
from spanmill.ledger import Entry, Ledger
from spanmill.spans import Span, SpanArray, bounds_of
from spanmill.tables import Examples, offsets_to_arrow

_BATCH_ROWS = 2048
_SURROGATE = re.compile("[\ud800-\udfff]")


class _Row(NamedTuple):
    record: Record
    text: str
    starts: list[int]
    ends: list[int]
    spans: list[Span]


def from_records(records: Sequence[Record], options: ReadOptions) -> Examples:
    entries: list[Entry] = []
    rows = (row for placed in _usable(records, options, entries) for row in _rows(placed, options))
    parts = [_examples(list(islice(rows, _BATCH_ROWS)))]
    while batch := list(islice(rows, _BATCH_ROWS)):
        parts.append(_examples(batch))
    whole = Examples.concatenate(parts)
    extras = [name for name in (SPLIT, RUNNING_TEXT, PARTIAL) if whole.table[name].null_count == len(whole)]
    return replace(
        whole, table=whole.table.drop_columns(extras), ledger=Ledger.of(whole.ledger.kept, entries)
    )


def _usable(records: Sequence[Record], options: ReadOptions, entries: list[Entry]) -> Iterator[Placed]:
    """The records that are examples. What happens to each is added to `entries`."""
    for source, group in groupby(records, lambda record: record.source):
        of_file = list(group)
        of_file = of_file if options.offsets else with_usual_offsets(of_file)
        unit = options.offsets or find_unit(of_file)
        for record in of_file:
            broken = not record.text.isascii() and _SURROGATE.search(record.text)
            if reason := "its text holds half a character" if broken else record.dropped:
                entries.append(Entry("left out", reason, source.name, record.line, "", len(record.mentions)))
                continue
            placed = place(record, (record.unit or unit) if depends_on_unit(record.text) else "code-points")
            if placed.faulty and options.predictions:
                raise source.error(
                    record.line, f"{FAULTY} ({placed.entries[0].detail}). Correct or remove it."
                )
            if _admit(placed, options, entries):
                yield placed


def _admit(placed: Placed, options: ReadOptions, entries: list[Entry]) -> bool:
    record = placed.record
    doubt, where = FAULTY if placed.faulty else record.partial, (record.source.name, record.line)
    marked = bool(doubt and options.mark_partial and placed.spans and not options.trusting)
    if (doubt and not (marked or options.trusting)) or not (placed.starts or options.whole_records):
        entries += [entry for entry in placed.entries if entry.action == "rejected"]
        entries.append(Entry("left out", doubt or "no words", *where, "", len(placed.spans)))
        return False
    entries += placed.entries
    if doubt:
        entries.append(Entry("noted", f"{'marked partial' if marked else 'kept'}: {doubt}", *where, "", 0))
    if record.note:
        entries.append(Entry("noted", record.note, *where, "", 0))
    is_document = record.annotator or record.starts != ONE_SENTENCE
    placed.record = record._replace(
        doc_id=record.doc_id or (content_id(record.text.encode()) if is_document else None),
        starts=record.starts if options.whole_records else ONE_SENTENCE,
        partial=doubt if marked else "",
    )
    return True


def _rows(placed: Placed, options: ReadOptions) -> Iterator[_Row]:
    """A row for each sentence. Together they hold the whole text, and no cut falls inside a span."""
    record, starts, ends = placed.record, placed.starts, placed.ends
    if options.whole_records or len(placed.sentences) < 2:
        yield _Row(record, record.text, starts, ends, [Span(*span) for span in placed.spans])
        return
    inside = {token for first, last, _ in placed.spans for token in range(first + 1, last)}
    firsts = sorted({0, len(starts), *(bisect_left(starts, at) for at in placed.sentences)} - inside)
    cuts, spans = [0, *(starts[first] for first in firsts[1:-1]), len(record.text)], sorted(placed.spans)
    for (first, last), (left, right) in zip(pairwise(firsts), pairwise(cuts)):
        own = spans[bisect_left(spans, (first,)) : bisect_left(spans, (last,))]
        yield _Row(
            record,
            record.text[left:right],
            [start - left for start in starts[first:last]],
            [end - left for end in ends[first:last]],
            [Span(start - first, end - first, label) for start, end, label in own],
        )


def _examples(rows: list[_Row]) -> Examples:
    bounds, records = bounds_of(len(row.starts) for row in rows), [row.record for row in rows]
    words = [text[start:end] for _, text, starts, ends, _ in rows for start, end in zip(starts, ends)]
    starts = np.fromiter(chain.from_iterable(row.starts for row in rows), np.int32, len(words))
    ends = np.fromiter(chain.from_iterable(row.ends for row in rows), np.int32, len(words))
    examples = Examples.build(
        pa.array(words, pa.string()),
        SpanArray.from_spans([row.spans for row in rows], bounds),
        text=[None if row.record.joined else row.text for row in rows],
        offsets=offsets_to_arrow(bounds, starts, ends, pa.array([r.joined for r in records], pa.bool_())),
        doc_id=[record.doc_id for record in records],
        source=[record.source.name for record in records],
        line=[record.line for record in records],
        annotator=[record.annotator for record in records],
        record_id=[record.id for record in records],
    )
    return examples.with_columns(
        {
            SPLIT: pa.array([record.split for record in records], pa.string()),
            RUNNING_TEXT: pa.array([record.starts != ONE_SENTENCE or None for record in records], pa.bool_()),
            PARTIAL: pa.array([record.partial or None for record in records], pa.string()),
        }
    )
