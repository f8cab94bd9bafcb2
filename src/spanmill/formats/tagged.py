"""The one way from tokens with a tag each to rows."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from spanmill.errors import SpanmillError
from spanmill.formats.options import ReadOptions
from spanmill.formats.repairs import decode
from spanmill.ledger import ENTRY, ILLEGAL_TAGS, Entry, Ledger
from spanmill.schemes import Tags, chunk, is_tag, split_tag
from spanmill.spans import Ints, SpanArray, bounds_of
from spanmill.tables import Examples

UNKNOWN_TAGS = "some tokens have no tag"
_SEVERAL = re.compile(r"[^\w-][BIES]-[^\W\d]|[\s|]O(\s|$)")
_NO_TYPE = re.compile(r"[\W\d_]*|none|null|nan|#?n/?a", re.IGNORECASE)  # what people write for O


def from_tags(
    words: pa.Array,
    levels: Sequence[Tags],
    options: ReadOptions,
    left_out: dict[int, Entry] | None = None,
    **columns: Any,
) -> Examples:
    """Further `levels` hold nested mentions. `left_out` gives the entry for each sentence to drop."""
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
    left_out: dict[int, Entry], words: pa.Array, levels: Sequence[Tags], options: ReadOptions, columns: Any
) -> Examples:
    lengths = np.diff(levels[0].bounds)
    counts = np.sum([np.diff(chunk(level).sentence_bounds()) for level in levels], axis=0)
    entries = [entry._replace(spans=counts[row]) for row, entry in sorted(left_out.items())]
    rows = ~np.isin(np.arange(len(lengths)), list(left_out))
    tokens, bounds = np.repeat(rows, lengths), bounds_of(lengths[rows])
    levels = [Tags(level.codes[tokens], level.names, bounds) for level in levels]
    columns = {name: column.filter(rows) for name, column in columns.items()}
    return with_entries(from_tags(words.filter(tokens), levels, options, **columns), entries)


def with_entries(examples: Examples, entries: Sequence[Entry]) -> Examples:
    return replace(examples, ledger=Ledger.join([examples.ledger, Ledger.of(0, entries)]))


def refuse_slips(tags: Tags, place_of_token: Callable[[int], str]) -> None:
    """A slip of the hand would otherwise become a type of its own."""
    counts = np.bincount(tags.codes, minlength=len(tags.names))
    if slips := dict(_slips(tags.names, counts)):
        first = int(np.isin(tags.codes, list(slips)).argmax())
        code = int(tags.codes[first])
        raise SpanmillError(f"{place_of_token(first)}: {tags.names[code]!r} {slips[code]}.")


def _slips(names: Sequence[str], counts: Ints) -> Iterator[tuple[int, str]]:
    bare = [code for code, name in enumerate(names) if not is_tag(name)]
    prefixed = [code for code, name in enumerate(names) if split_tag(name)[0]]
    needs_prefix = counts[bare].sum() < 10 * counts[prefixed].sum()
    spellings: dict[str, str] = {}
    for code in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
        name, label = names[code], split_tag(names[code])[1]
        if _SEVERAL.search(name):
            yield code, "holds several tags. Give each token a row and one tag, or use JSON Lines"
        elif not label or "?" in label or (not is_tag(name) and (needs_prefix or _NO_TYPE.fullmatch(name))):
            yield code, f"is not a tag. Expected O, or one like {_example(names)}"
        elif (usual := spellings.setdefault(label.casefold().rstrip(" .,;:!*"), label)) != label:
            yield code, f"differs from the type {usual!r} only in its spelling. Write both alike"


def _example(names: Sequence[str]) -> str:
    return next((name for name in names if re.fullmatch(r"[BI]-\w+", name)), "B-PER")
