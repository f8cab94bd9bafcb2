"""Finds copies in different files, and the records that nobody seems to have looked at."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

import pyarrow as pa
import pyarrow.compute as pc

from spanmill.formats.records import Record
from spanmill.tables import Examples

_CHANCE = 0.001  # below which a run of records without spans is no coincidence


def drop_superseded(records: Sequence[Record]) -> Sequence[Record]:
    """An export holds the whole project, so a later one repeats or corrects the annotations of an earlier."""
    latest: dict[tuple[str | None, str | None, str], Record] = {}
    for record in records:
        key = record.id, record.annotator, record.text
        if record.saved and record.saved >= latest.get(key, record).saved:
            latest[key] = record

    def judged(record: Record) -> Record:
        if record.saved and latest[record.id, record.annotator, record.text].source != record.source:
            return record._replace(dropped="another export has the same annotation, or a later version")
        return record

    return list(map(judged, records))


def name_annotators(records: Sequence[Record]) -> Sequence[Record]:
    annotator_of = _annotators((record.text, record.source.name) for record in records)
    return [r._replace(annotator=r.annotator or annotator_of.get(r.source.name)) for r in records]


def name_copies(parts: list[Examples]) -> list[Examples]:
    """The same for files or sheets of tags."""
    if len(parts) < 2 or not all(parts):
        return parts
    texts = [pc.binary_join(part.table["tokens"].combine_chunks(), " ") for part in parts]
    if 2 * (sum(map(len, texts)) - len(pa.chunked_array(texts).unique())) < min(map(len, texts)):
        return parts  # too few repeats, which is quicker to see
    names = [part.table["source"][0].as_py() or "" for part in parts]
    annotator_of = _annotators((text, name) for own, name in zip(texts, names) for text in own.to_pylist())
    return [
        part.with_columns({"annotator": part.table["annotator"].fill_null(annotator_of[name])})
        if name in annotator_of
        else part
        for part, name in zip(parts, names)
    ]


def _annotators(texts_and_files: Iterable[tuple[str, str]]) -> dict[str, str]:
    """A file is an annotator's if most of its texts are in other files too. Its name or folder says whose."""
    holders: dict[str, dict[str, None]] = defaultdict(dict)
    for text, name in texts_and_files:
        holders[text][name] = None
    texts = Counter(name for names in holders.values() for name in names)
    shared = Counter(name for names in holders.values() if len(names) > 1 for name in names)
    annotator_of = {}
    for names in {tuple(names) for names in holders.values() if len(names) > 1}:
        paths = {name: _as_path(name) for name in names if 2 * shared[name] > texts[name]}
        by_folder = len({path.stem for path in paths.values()}) < len(paths)
        for name, path in paths.items():
            if by_folder or name not in annotator_of:
                annotator_of[name] = str(path.parent) if by_folder else path.stem
    return annotator_of


def _as_path(name: str) -> PurePosixPath:
    """A workbook is like a folder of sheets."""
    return PurePosixPath(re.sub(r"(?i)\.xls[xm]\[(.*)\]$", r"/\1.sheet", name))


def drop_untouched(records: Sequence[Record]) -> Sequence[Record]:
    """doccano and brat store a text that nobody opened as they store one without entities.

    Such a record counts as labelled unless it is a second copy, or is part of an unlikely run at the end.
    """
    labelled: dict[str, bool] = {}
    for record in records:
        if record.unconfirmed and not record.dropped:
            labelled[record.text] = labelled.get(record.text) or bool(record.mentions)
    if not labelled:
        return records
    tail, first_file = _unreached(labelled), dict[str, str]()

    def judged(record: Record) -> Record:
        if record.mentions or record.dropped or not record.unconfirmed:
            return record
        if (
            labelled[record.text]
            or first_file.setdefault(record.text, record.source.name) != record.source.name
        ):
            return record._replace(partial="an untouched copy")
        if record.text in tail:
            return record._replace(partial="no spans from here to the end")
        return record._replace(note="no spans, so read as a text without entities")

    return list(map(judged, records))


def _unreached(labelled: dict[str, bool]) -> set[str]:
    """People label in order, so those who stop early leave more empty texts at the end than chance would."""
    marks = list(labelled.values())
    reached = len(marks) - marks[::-1].index(True) if any(marks) else 0
    share_empty = (reached - sum(marks) + 1) / (reached + 2)
    return set(list(labelled)[reached:]) if share_empty ** (len(marks) - reached) < _CHANCE else set()
