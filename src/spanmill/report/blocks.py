"""What a report is made of. Every string is plain text, which each output format escapes in its own way."""

from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Whisker:
    """An interval drawn in a table cell. Positions are fractions of the cell's width."""

    low: float
    estimate: float
    high: float
    zero: float


@dataclass(frozen=True)
class Cell:
    text: str
    note: str = ""  # smaller, after the text
    best: bool = False
    shade: float = 0.0  # from 0 to 1
    whisker: Whisker | None = None


Row = Sequence[Cell | str]
BLANK = "–"


@dataclass(frozen=True)
class Group:
    """Rows of a table, under a heading of their own if `title` is given."""

    rows: Sequence[Row]
    title: str = ""
    note: str = ""


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    groups: Sequence[Group]
    note: str = ""
    text_columns: int = 1  # these come first, and the others hold numbers

    def __len__(self) -> int:
        return sum(len(group.rows) for group in self.groups)


@dataclass(frozen=True)
class Figure:
    name: str  # of its file
    title: str
    svg: str
    note: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Fold:
    """Detail that the reader opens."""

    title: str
    blocks: Sequence["Block"]
    open: bool = False


@dataclass(frozen=True)
class Columns:
    """Blocks that stand side by side where there is room."""

    blocks: Sequence["Block"]


Block = str | Table | Figure | Bullets | Fold | Columns


@dataclass(frozen=True)
class Section:
    """A section without blocks is left out of the report."""

    title: str
    blocks: Sequence[Block] = field(default_factory=list)


def folded_if_long(table: Table) -> Block:
    return Fold(f"{table.title}, {len(table)} rows", [table]) if len(table) > 30 else table


def figures_in(blocks: Sequence[Block]) -> list[Figure]:
    nested = [figure for b in blocks if isinstance(b, Fold | Columns) for figure in figures_in(b.blocks)]
    return [block for block in blocks if isinstance(block, Figure)] + nested
