"""Works out which columns of a one-token-a-line file hold the tokens and the entity tags."""

import re
from collections.abc import Sequence
from pathlib import Path

from spanmill.errors import SpanmillError
from spanmill.formats.options import CHOOSE_COLUMN
from spanmill.schemes import OUTSIDE, is_tag, split_tag

Column = Sequence[str]

_CHUNK_TYPES = {"NP", "VP", "PP", "ADVP", "ADJP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP", OUTSIDE}
TITLE_ROWS = 20  # that may stand above a header
_ROLES = {
    "token": r"(token|word)s?(text|form)?|form",
    "text": r"text",
    "tag": r"(gold|true|pred(icted|ictions?)?)?(ner?|bio|iob2?|entity|entities)?(tags?|labels?|type|class)?",
    "sentence": r"(sent(ence)?|seq(uence)?)(id|idx|index|no|nr|num|number)?",
    "doc_id": r"(doc(ument)?|file|article)(id|idx|index|no|nr|num|number|name)?",
    "annotator": r"annotator(id)?",
    "split": r"split",
}


class NoTags(SpanmillError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path}: no column holds entity tags such as O and B-PER. Expected one token and its tag a "
            f"line, with the letter O outside mentions. If the tags look otherwise, name their column with "
            f"{CHOOSE_COLUMN}. From an annotation tool, export JSON."
        )


def role_of(heading: str) -> str | None:
    """What a column with this heading holds, however it is spelt."""
    name = re.sub(r"[\W_]", "", heading.lower())
    return next((role for role, pattern in _ROLES.items() if name and re.fullmatch(pattern, name)), None)


def find_header(rows: Sequence[Sequence[str]]) -> int | None:
    """The row that names a column of tokens and one of tags, above the first tag."""
    for index, row in enumerate(rows[:TITLE_ROWS]):
        roles = set(map(role_of, row))
        if len(row) > 1 and any(map(is_tag, row)):
            break
        if "tag" in roles and roles & {"token", "text", "sentence"}:
            return index
    return None


def find_tag_columns(columns: Sequence[Column], path: Path, *, only_last: bool) -> list[int]:
    """The column of entity tags, or several where they are levels of nesting, outermost first."""
    shares = [sum(map(is_tag, column)) / len(column) for column in columns]
    tagged = [index for index, share in enumerate(shares) if share > 0.9]
    if len(tagged) == len(columns):  # tokens such as I and O
        tagged = tagged[1:]
    if len(tagged) > 1:
        tagged = [index for index in tagged if not holds_chunks(columns[index])] or tagged
    outside = [column.count(OUTSIDE) / len(column) for column in columns]
    if not tagged and max(outside) > 0.15:  # types without prefixes, between many an O
        tagged = [outside.index(max(outside))]
    if not tagged:
        raise NoTags(path)
    if only_last:
        return tagged[-1:]
    if not all(_nests_in(columns[inner], columns[tagged[0]]) for inner in tagged[1:]):
        numbers = " and ".join(str(index + 1) for index in tagged)
        raise SpanmillError(
            f"{path}: columns {numbers} all hold entity tags. Choose one with {CHOOSE_COLUMN}."
        )
    return tagged


def find_token_column(columns: Sequence[Column], tag_columns: Sequence[int]) -> int:
    """The first column that holds neither tags nor the tokens' numbers."""
    others = [index for index in range(len(columns)) if index not in tag_columns]
    return next((index for index in others if not _holds_numbering(columns[index])), others[0])


def _holds_numbering(column: Column) -> bool:
    return column[0] in ("0", "1") and all(cell.isdigit() for cell in column)


def holds_chunks(column: Column) -> bool:
    types = {split_tag(cell)[1] for cell in set(column)}
    return "NP" in types and types <= _CHUNK_TYPES


def _nests_in(inner: Column, outer: Column) -> bool:
    """An inner level is sparse and lies within the outer one. A column of predictions is neither."""
    beside = [(tag, other) for tag, other in zip(inner, outer) if tag != OUTSIDE]
    within = sum(other != OUTSIDE for _, other in beside)
    equal = sum(tag == other for tag, other in beside)
    return within >= 0.95 * len(beside) and equal <= 0.5 * len(beside)
