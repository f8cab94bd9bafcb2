"""Label Studio: tasks with their annotations, the flat JSON-MIN, and predictions."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from spanmill.formats.options import ReadOptions, Source
from spanmill.formats.records import NOT_ANNOTATED, RELATIONS, Mention, Record, mention, name_of
from spanmill.formats.span_records import Json

ONLY_PREDICTED = "it has only predictions"
COPIED = "it is a copy of a prediction, which nobody has submitted"
SUGGESTED_BY = "suggested_by"  # in the data of a task from `spanmill suggest`
NOBODY = "spanmill"  # the model version of labels without an annotator
_ADDRESS = re.compile(r"(https?://|s3://|gs://|azure-blob://|/data/)\S+")
_MIN_KEYS = ("annotation_id", "annotator", "lead_time", "created_at", "updated_at", "id")


def as_task(record: Json) -> Json | None:
    """Any of Label Studio's shapes as a task, or None if this is another tool's record."""
    if isinstance(record.get("data"), dict) and "text" not in record:
        return record
    if isinstance(task := record.get("task"), dict) and "result" in record:  # one file in cloud storage
        data = task["data"] if isinstance(task.get("data"), dict) else {}
        return task | {"data": data, "annotations": [record]}
    controls = {key: value for key, value in record.items() if _holds_regions(value)}
    if not (controls or "annotation_id" in record or "lead_time" in record):
        return None
    results = [
        {"from_name": key, "type": "labels", "value": region}
        for key, regions in controls.items()
        for region in regions
    ]
    annotation = {"result": results, "completed_by": record.get("annotator")}
    annotation |= {key: record[key] for key in ("lead_time", "updated_at") if key in record}
    is_submitted = controls or any(name_of(record.get(key)) for key in _MIN_KEYS[:3])
    data = {key: value for key, value in record.items() if key not in _MIN_KEYS}
    return {"id": record.get("id"), "data": data, "annotations": [annotation] if is_submitted else []}


def find_text_key(tasks: Iterable[Json]) -> str | None:
    """A project may call its text anything. It is the field that holds the words of the spans."""
    votes: Counter[str] = Counter()
    for task in tasks:
        mentions = [
            m for key in ("annotations", "completions") for a in _dicts(task, key) for m in _mentions(a)
        ]
        for key, text in _texts(task).items():
            votes[key] += sum(
                (m.stated in text) + (text[m.start : m.end] == m.stated) for m in mentions if m.stated
            )
    return max(+votes, key=votes.__getitem__, default=None)


def read_task(
    task: Json, text_key: str | None, source: Source, line: int, options: ReadOptions
) -> list[Record]:
    """A record for each annotation. Predictions and drafts are no gold."""
    texts, data = _texts(task), task.get("data", {})
    text = texts.get(text_key or "text", max(texts.values(), key=len, default=""))
    base = Record(source, line, text, doc_id=name_of(data.get("doc_id")), split=name_of(data.get("split")))
    annotations = _dicts(task, "annotations") or _dicts(task, "completions")
    control = options.tag_column
    if control == "predictions" or (options.predictions and not annotations):
        annotations, control = _dicts(task, "predictions"), None
    if not annotations and options.predictions:
        return [base]
    if not annotations:
        guesses = [m for prediction in _dicts(task, "predictions") for m in _mentions(prediction)]
        return [base._replace(mentions=guesses, dropped=ONLY_PREDICTED if guesses else NOT_ANNOTATED)]
    absent = not text or (text_key and text_key not in texts) or _ADDRESS.fullmatch(text)
    return [
        base._replace(
            mentions=list(_mentions(annotation, control)),
            id=name_of(task.get("id")),
            saved=name_of(annotation.get("updated_at")) or "",
            annotator=_annotator(annotation, several=len(annotations) > 1),
            dropped="the export lacks its text" if absent else _dropped(annotation, data),
            note=RELATIONS if any(r.get("type") == "relation" for r in _dicts(annotation, "result")) else "",
        )
        for annotation in annotations
    ]


def _dropped(annotation: Json, data: Json) -> str:
    if annotation.get("was_cancelled") or annotation.get("skipped"):
        return "cancelled"
    # The editor times whoever submits. "Create Annotations From Predictions" leaves the time null.
    if annotation.get("lead_time", 0) is None and (
        annotation.get("parent_prediction") or SUGGESTED_BY in data
    ):
        return COPIED
    return "rejected by a reviewer" if annotation.get("last_action") == "rejected" else ""


def _annotator(annotation: Json, *, several: bool) -> str | None:
    who = annotation.get("completed_by")
    who = who.get("email") or who.get("id") if isinstance(who, dict) else who
    version = annotation.get("model_version")
    if several:
        return name_of(who) or name_of(version or annotation.get("id"))
    return name_of(who) or (None if version == NOBODY else name_of(version))


def _mentions(annotation: Json, control: int | str | None = None) -> Iterator[Mention]:
    for result in _dicts(annotation, "result"):
        kind, value = str(result.get("type", "labels")), result.get("value")
        if kind.endswith("labels") and isinstance(value, dict) and control in (None, result.get("from_name")):
            labels = value.get(kind, value.get("labels")) or [""]
            # In HTML and dialogues the offsets index an element, and not the text.
            start = None if "startOffset" in value else value.get("start")
            for label in labels if isinstance(labels, list) else [labels]:
                yield mention(start, value.get("end"), label, value.get("text"))


def _holds_regions(value: Any) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, dict) and "start" in first and "labels" in first


def _dicts(holder: Json, key: str) -> list[Json]:
    items = holder.get(key)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _texts(task: Json) -> dict[str, str]:
    return {key: value for key, value in task.get("data", {}).items() if isinstance(value, str)}
