"""Tells gold from predictions in a file that holds both."""

import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from spanmill.errors import SpanmillError
from spanmill.formats.layout import Column, role_of
from spanmill.formats.options import ReadOptions, Source
from spanmill.formats.tag_lists import TAG_KEYS, TOKEN_KEYS
from spanmill.schemes import OUTSIDE, is_tag

GOLD, PREDICTED = "gold", "predictions"
_WORDS = {
    GOLD: r"gold\w*|true|truth|human|manual|ref|reference|actual|correct|expected",
    PREDICTED: r"pred(s|ict(ed|ion)\w*|tags?|labels?)?|model|system|sys|hyp|guess|output",
}
_CONFIDENCES = re.compile("score|prob|conf|logit", re.IGNORECASE)


class OneSide(SpanmillError):
    def __init__(self, path: Path | str) -> None:
        super().__init__(
            f"{path}: it does not hold gold and predictions, as its last two columns or under those names. "
            "Give the predictions as a second file."
        )


def side_of(name: str) -> str | None:
    words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)).lower()
    return next((side for side, pattern in _WORDS.items() if re.search(rf"\b({pattern})\b", words)), None)


def side_column(
    columns: Sequence[Column], names: Sequence[str], source: Source, options: ReadOptions
) -> int | None:
    """The column of the side that is being read, or None if the file does not have two sides."""
    if options.tag_column is not None or not (options.both_sides or options.last_tags):
        return None
    sides = {i: side_of(name) for i, name in enumerate(names) if _holds_tags(columns[i], name)}
    if len(sides) < 2 and options.both_sides:
        raise OneSide(source.path)
    if len(sides) < 2 or not (options.both_sides or any(sides.values())):
        return None
    unnamed = [index for index, side in sides.items() if side is None]
    predicted = [index for index, side in sides.items() if side == PREDICTED] or unnamed
    gold = [index for index, side in sides.items() if side == GOLD] or sorted({*unnamed} - {*predicted[-1:]})
    if not (own := predicted if options.predictions else gold):
        raise OneSide(source.path)
    if names[own[-1]] and (len(own) > 1 or not any(sides.values())):
        side = PREDICTED if options.predictions else GOLD
        logging.getLogger(__name__).warning(
            "%s: %r is taken for %s. To choose, head only one column so.", source.path, names[own[-1]], side
        )
    return own[-1]


def _holds_tags(column: Column, name: str) -> bool:
    if role_of(name) == "tag":
        return any(is_tag(cell or OUTSIDE) for cell in column)
    least = 0 if side_of(name) else 0.15 * sum(map(bool, column))
    return not role_of(name) and sum(map(is_tag, column)) > least


def with_side_key(records: Iterable[dict[str, Any]], source: Source, options: ReadOptions) -> ReadOptions:
    """Options that name the key of the side that is being read, if these records have one."""
    if options.tag_column is not None or not (options.predictions or options.both_sides):
        return options
    lists = {
        key: value
        for record in records
        for key, value in record.items()
        # Label Studio gives every task a list of predictions.
        if isinstance(value, list) and (value or "data" not in record)
    }
    side = PREDICTED if options.predictions else GOLD
    keys = [key for key in lists if side_of(key) == side and not _CONFIDENCES.search(key)]
    if len(keys) > 1 or (options.predictions and not keys and (keys := _other_tags(lists))):
        raise SpanmillError(
            f"{source.path}: cannot tell whether to read the {side} from {' or '.join(keys)}. "
            f"Name their key `{side}`, and take out rivals."
        )
    if options.predictions and options.both_sides and not keys:
        raise OneSide(source.path)
    return replace(options, tag_column=keys[0]) if keys else options


def _other_tags(lists: dict[str, list[Any]]) -> list[str]:
    """Tags under an unknown key may be the predictions, and those under the usual one a copy of gold."""
    return [
        key
        for key, value in lists.items()
        if not (key in TAG_KEYS + TOKEN_KEYS or side_of(key) or re.search("chunk|nest|pos", key))
        and value
        and all(isinstance(tag, str) and is_tag(tag) for tag in value)
    ]
