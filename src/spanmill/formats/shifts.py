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
    sample: list[Record] = []
    for record in records[:_SAMPLE_RECORDS]:
        if len(sample) < _SAMPLE_MENTIONS and not (record.unit or record.dropped):
            # Behind an emoji or a CRLF, the unit of the offsets may be the cause.
            telling = [m for m in record.mentions[:_SAMPLE_MENTIONS] if _is_bare(m)]
            sample += [
                record._replace(mentions=[m])
                for m in telling
                if not depends_on_unit(record.text[: m.end + 1])
            ]

    def share_fitting(left: int, right: int) -> float:
        edges = ([(m.start + left, m.end + right) for m in record.mentions] for record in sample)
        return list(map(count_misfits, sample, edges)).count(0) / len(sample)

    if len(sample) < 2 or share_fitting(0, 0) >= 0.5:
        return records
    left, right = max(_SHIFTS, key=lambda shift: share_fitting(*shift))
    if share_fitting(left, right) < 0.95:
        return records

    def moved(m: Mention) -> Mention:
        return (
            m._replace(start=m.start + left, end=m.end + right, repair=_SHIFTS[left, right])
            if _is_bare(m)
            else m
        )

    return [r if r.unit else r._replace(mentions=list(map(moved, r.mentions))) for r in records]


def _is_bare(mention: Mention) -> bool:
    """A span that states its words is moved to them instead."""
    return mention.stated is None and not mention.fault
