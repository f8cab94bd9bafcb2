"""The one way from tokens with a tag each to rows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from spanmill.errors import SpanmillError
from spanmill.formats.options import ReadOptions
from spanmill.ledger import ENTRY, ILLEGAL_TAGS, Entry, Ledger
from spanmill.schemes import Tags, chunk, decode, is_tag, split_tag
from spanmill.spans import SpanArray, bounds_of
from spanmill.tables import Examples

UNKNOWN_TAGS = "some tokens have no tag"


def from_tags(
    words: pa.Array,
    levels: Sequence[Tags],
    options: ReadOptions,
    left_out: dict[int, str] | None = None,
    **columns: Any,
) -> Examples:
    """Further `levels` hold nested mentions. `left_out` gives the reason for each sentence to drop."""
    if left_out:
        return _without(left_out, words, levels, options, columns)
    decoded = decode(levels[0], repair=options.repair, scheme=options.scheme)
    spans, illegal = decoded.spans, decoded.illegal
    if levels[1:]:
        nested = zip(spans.to_spans(), *(chunk(level).to_spans() for level in levels[1:]))
        spans = SpanArray.from_spans([sum(sentence, ()) for sentence in nested], spans.bounds)
    entries = [
        pa.repeat("repaired" if options.repair == "conlleval" else "rejected", len(illegal)),
        pa.repeat(ILLEGAL_TAGS, len(illegal)),
        *(columns[name].take(illegal.sentences) for name in ("source", "line")),
        words.take(illegal.starts),
        np.ones(len(illegal), np.int32),
    ]
    ledger = Ledger.of(len(spans), pa.table(entries, schema=ENTRY))
    return Examples.build(words, spans, ledger, decoded.scheme, **columns)


def _without(
    reasons: dict[int, str], words: pa.Array, levels: Sequence[Tags], options: ReadOptions, columns: Any
) -> Examples:
    lengths = np.diff(levels[0].bounds)
    counts = np.sum([np.diff(chunk(level).sentence_bounds()) for level in levels], axis=0)
    entries = [
        Entry("left out", why, columns["source"][row].as_py(), columns["line"][row].as_py(), "", counts[row])
        for row, why in reasons.items()
    ]
    rows = ~np.isin(np.arange(len(lengths)), list(reasons))
    tokens, bounds = np.repeat(rows, lengths), bounds_of(lengths[rows])
    levels = [Tags(level.codes[tokens], level.names, bounds) for level in levels]
    columns = {name: column.filter(rows) for name, column in columns.items()}
    return with_entries(from_tags(words.filter(tokens), levels, options, **columns), entries)


def with_entries(examples: Examples, entries: Sequence[Entry]) -> Examples:
    return replace(examples, ledger=Ledger.join([examples.ledger, Ledger.of(0, entries)]))


def refuse_slips(tags: Tags, place_of_token: Callable[[int], str]) -> None:
    """Among tags with prefixes, one without is a slip, such as 0 for O, and not a type."""
    counts = np.bincount(tags.codes, minlength=len(tags.names))
    bare = [code for code, name in enumerate(tags.names) if not is_tag(name)]
    prefixed = [code for code, name in enumerate(tags.names) if split_tag(name)[0]]
    if 0 < counts[bare].sum() < 10 * counts[prefixed].sum():
        first = int(np.isin(tags.codes, bare).argmax())
        raise SpanmillError(
            f"{place_of_token(first)}: {tags.names[tags.codes[first]]!r} is not a tag. "
            f"Expected O, or one like {tags.names[prefixed[0]]}."
        )
