"""Works out which columns of a one-token-a-line file hold the tokens and the entity tags."""

from collections.abc import Sequence
from pathlib import Path

from spanmill.errors import SpanmillError
from spanmill.schemes import OUTSIDE, is_tag, split_tag

Column = Sequence[str]

_CHUNK_TYPES = {"NP", "VP", "PP", "ADVP", "ADJP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP", OUTSIDE}


def find_tag_columns(columns: Sequence[Column], path: Path, *, only_last: bool) -> list[int]:
    """The column of entity tags, or several where they are levels of nesting, outermost first."""
    shares = [sum(map(is_tag, column)) / len(column) for column in columns]
    tagged = [index for index, share in enumerate(shares) if share > 0.9]
    if len(tagged) == len(columns):  # tokens such as I and O
        tagged = tagged[1:]
    if len(tagged) > 1:
        tagged = [index for index in tagged if not _holds_chunks(columns[index])] or tagged
    outside = [column.count(OUTSIDE) / len(column) for column in columns]
    if not tagged and max(outside) > 0.15:  # types without prefixes, between many an O
        tagged = [outside.index(max(outside))]
    if not tagged:
        raise SpanmillError(
            f"{path}: no column holds entity tags such as O and B-PER. Expected one token and its tag a "
            "line, separated by a tab or spaces. If the tags look otherwise, name their column with "
            "--tag-column (`tag_column` in Python and params.yaml)."
        )
    if only_last:
        return tagged[-1:]
    if not all(_nests_in(columns[inner], columns[tagged[0]]) for inner in tagged[1:]):
        numbers = " and ".join(str(index + 1) for index in tagged)
        raise SpanmillError(
            f"{path}: columns {numbers} all hold entity tags. Choose one with --tag-column "
            "(`tag_column` in Python and params.yaml)."
        )
    return tagged


def find_token_column(columns: Sequence[Column], tag_columns: Sequence[int]) -> int:
    """The first column that holds neither tags nor the tokens' numbers."""
    others = [index for index in range(len(columns)) if index not in tag_columns]
    return next((index for index in others if not _holds_numbering(columns[index])), others[0])


def _holds_numbering(column: Column) -> bool:
    return column[0] in ("0", "1") and all(cell.isdigit() for cell in column)


def _holds_chunks(column: Column) -> bool:
    types = {split_tag(cell)[1] for cell in set(column)}
    return "NP" in types and types <= _CHUNK_TYPES


def _nests_in(inner: Column, outer: Column) -> bool:
    """An inner level is sparse and lies within the outer one. A column of predictions is neither."""
    beside = [(tag, other) for tag, other in zip(inner, outer) if tag != OUTSIDE]
    within = sum(other != OUTSIDE for _, other in beside)
    equal = sum(tag == other for tag, other in beside)
    return within >= 0.95 * len(beside) and equal <= 0.5 * len(beside)
