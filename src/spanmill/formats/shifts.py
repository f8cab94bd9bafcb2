"""Finds offsets that are off by one throughout a file, because it counts otherwise than Python does."""

from spanmill.formats.records import Mention, Record
from spanmill.formats.units import count_misfits, depends_on_unit

_SHIFTS = {
    (0, 1): "its end was inclusive",
    (-1, 0): "it counted from 1, with an inclusive end",
    (-1, -1): "it counted from 1",
}
_SAMPLE_RECORDS, _SAMPLE_MENTIONS = 1000, 200


def with_usual_offsets(records: list[Record]) -> list[Record]:
    """Move the spans if most of them miss the edges of words, and nearly all then fit."""
    sample = _sample(records)
    if len(sample) < 2 or _share_fitting(sample, 0, 0) >= 0.5:
        return records
    shift = max(_SHIFTS, key=lambda shift: _share_fitting(sample, *shift))
    if _share_fitting(sample, *shift) < 0.95:
        return records
    return [r if r.unit else r._replace(mentions=[_moved(m, *shift) for m in r.mentions]) for r in records]


def _sample(records: list[Record]) -> list[Record]:
    """A record for each of the first mentions that can tell."""
    sample: list[Record] = []
    for record in records[:_SAMPLE_RECORDS]:
        if len(sample) < _SAMPLE_MENTIONS and not (record.unit or record.dropped):
            for mention in filter(_is_bare, record.mentions[:_SAMPLE_MENTIONS]):
                # Behind an emoji or a CRLF, the unit of the offsets may be the cause.
                if not depends_on_unit(record.text[: mention.end + 1]):
                    sample.append(record._replace(mentions=[mention]))
    return sample


def _share_fitting(sample: list[Record], left: int, right: int) -> float:
    misfits = [count_misfits(r, [(m.start + left, m.end + right) for m in r.mentions]) for r in sample]
    return misfits.count(0) / len(sample)


def _moved(mention: Mention, left: int, right: int) -> Mention:
    if not _is_bare(mention):
        return mention
    return mention._replace(start=mention.start + left, end=mention.end + right, repair=_SHIFTS[left, right])


def _is_bare(mention: Mention) -> bool:
    """A span that states its words is moved to them instead."""
    return mention.stated is None and not mention.fault
