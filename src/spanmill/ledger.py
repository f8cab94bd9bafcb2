"""What a reader did to its input: every span is kept, repaired or rejected, and each change has a place."""

import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

import pyarrow as pa
import pyarrow.compute as pc

Action = Literal["repaired", "rejected", "left out", "noted"]
ILLEGAL_TAGS = "illegal tags"

ENTRY = pa.schema(
    [(name, pa.string()) for name in ("action", "reason", "source")]
    + [("line", pa.int32()), ("detail", pa.string()), ("spans", pa.int32())]
)


class Entry(NamedTuple):
    """A span is `repaired` or `rejected`, and a record is `left out`. What is `noted` changes neither."""

    action: Action
    reason: str  # one of a few phrases, so that entries can be counted by it
    source: str
    line: int  # or record, counted from 1
    detail: str = ""
    spans: int = 1  # those of a record that is left out count as rejected


@dataclass(frozen=True)
class Ledger:
    """`kept + repaired` spans are in the table. Entries are Arrow rows, since every span may have one."""

    kept: int = 0
    table: pa.Table = field(default_factory=ENTRY.empty_table)

    @classmethod
    def of(cls, in_table: int, entries: Sequence[Entry] | pa.Table = ()) -> Self:
        """The ledger of a table with so many spans."""
        if not isinstance(entries, pa.Table):
            entries = pa.table(list(zip(*entries)) or [()] * len(ENTRY), schema=ENTRY)
        return cls(in_table - cls(0, entries).repaired, entries)

    @classmethod
    def join(cls, ledgers: Iterable[Self]) -> Self:
        every = [cls(), *ledgers]
        return cls(sum(one.kept for one in every), pa.concat_tables(one.table for one in every))

    @property
    def repaired(self) -> int:
        return self._spans("repaired")

    @property
    def rejected(self) -> int:
        return self._spans("rejected", "left out")

    @property
    def read(self) -> int:
        return self.kept + self.repaired + self.rejected

    def entries(self) -> list[Entry]:
        return list(map(Entry._make, zip(*self.table.to_pydict().values())))

    def json_lines(self) -> Iterator[bytes]:
        for batch in self.table.to_batches(4096):
            yield from (json.dumps(entry, ensure_ascii=False).encode() + b"\n" for entry in batch.to_pylist())

    def counts(self, action: Action) -> dict[str, int]:
        """The number of entries by reason."""
        return {group["reason"]: group["line_count"] for group in self._groups() if group["action"] == action}

    def totals(self) -> dict[str, Any]:
        """The counts, for JSON."""
        spans = {name: getattr(self, name) for name in ("read", "kept", "repaired", "rejected")}
        return {
            "spans": spans,
            "repairs": self.counts("repaired"),
            "rejections": self.counts("rejected"),
            "records_left_out": self.counts("left out"),
            "notes": self.counts("noted"),
        }

    def summary(self) -> list[str]:
        """The balance, then a line for each reason. There are none if all was kept as it was."""
        balance = (
            f"{self.read:,} spans read = {self.kept:,} kept + {self.repaired:,} repaired + "
            f"{self.rejected:,} rejected"
        )
        lines = list(map(_summary_line, self._groups()))
        return [balance, *lines] if lines else []

    def log(self, name: object) -> None:
        if lines := self.summary():
            logging.getLogger(__name__).warning("%s: %s", name, "\n".join(lines))

    def _spans(self, *actions: Action) -> int:
        chosen = pc.is_in(self.table["action"], pa.array(actions))
        return pc.sum(self.table["spans"].filter(chosen), min_count=0).as_py()

    def _groups(self) -> list[dict[str, Any]]:
        grouped = self.table.group_by(["action", "reason"], use_threads=False)
        return grouped.aggregate([("line", "count"), ("source", "first"), ("line", "first")]).to_pylist()


def _summary_line(group: dict[str, Any]) -> str:
    action = "records left out" if group["action"] == "left out" else group["action"]
    count, place = group["line_count"], f"{group['source_first']}:{group['line_first']}"
    return f"  {action}, {group['reason']}: {count:,} ({'first at' if count > 1 else 'at'} {place})"
