"""doccano's tasks. It stores imported labels as it stores a person's, and exports other keys unchanged."""

import json
from collections.abc import Iterable, Iterator

from spanmill.formats.records import Record
from spanmill.formats.span_records import Json, read_mention

AS_SUGGESTED = "its labels are still the model's (if somebody has checked them, pass --assume-complete)"


def task_lines(tasks: Iterable[tuple[Record, Json]]) -> Iterator[str]:
    """A line for each record, with further facts about it. A copy of its labels shows later what changed."""
    for record, facts in tasks:
        labels = {"label": [[m.start, m.end, m.label] for m in record.mentions]}
        task = {"text": record.text, **labels, **facts, "suggested": labels}
        yield json.dumps(task, ensure_ascii=False) + "\n"


def doubt_unchanged(record: Record, given: Json) -> Record:
    match given.get("suggested"):
        case {"label": list(labels)}:
            if {read_mention(m)[:3] for m in labels} == {m[:3] for m in record.mentions}:
                return record._replace(partial=AS_SUGGESTED)
    return record
