"""Boils each sentence down to plain values that expectations can test. Nothing in the table is trusted."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spanmill.schemes import OUTSIDE, Tags, encode, legal_moves
from spanmill.spans import Ints, Mask, bounds_of, count_by_run
from spanmill.tables import Examples


def sentence_facts(table: pa.Table, labels: Collection[str] | None) -> dict[str, Ints]:
    """Counts for each row. Without `labels`, every label is known."""
    tokens, tags, spans = (table[name].combine_chunks() for name in ("tokens", "tags", "spans"))
    n_tokens, n_tags, n_spans = (
        pc.list_value_length(c).fill_null(0).to_numpy() for c in (tokens, tags, spans)
    )
    records = spans.flatten()
    starts, ends = (records.field(name).fill_null(-1).to_numpy() for name in ("start", "end"))
    names = records.field("label").fill_null("")
    unknown = (
        pc.equal(names, "") if labels is None else pc.invert(pc.is_in(names, pa.array(labels, pa.string())))
    )
    coded = Tags.from_arrow(tags.flatten().fill_null(""), bounds_of(n_tags))
    facts = {
        "tokens": n_tokens,
        "tags": n_tags,
        "entities": n_spans,
        "nulls": sum(np.asarray(column.is_null()).astype(int) for column in (tokens, tags, spans)),
        "empty_tokens": count_by_run(np.asarray(pc.equal(tokens.flatten().fill_null(""), "")), n_tokens),
        "illegal_tags": count_by_run(_illegal(coded), n_tags),
        "stray_spans": count_by_run(
            (starts < 0) | (ends <= starts) | (ends > np.repeat(n_tokens, n_spans)), n_spans
        ),
        "unknown_labels": count_by_run(np.asarray(unknown), n_spans),
    }
    sound = (n_tokens == n_tags) & (facts["nulls"] + facts["stray_spans"] + facts["unknown_labels"] == 0)
    facts["tags_unlike_spans"] = np.zeros(len(table), np.int64)
    facts["tags_unlike_spans"][sound] = _disagreements(Examples(table.filter(sound)))
    return facts


def _illegal(tags: Tags) -> Mask:
    is_bio = np.array([name == OUTSIDE or name[:2] in ("B-", "I-") for name in tags.names], bool)
    previous = np.roll(tags.codes, 1)
    previous[tags.bounds[tags.bounds < len(previous)]] = len(tags.names)
    names = [name if bio else OUTSIDE for name, bio in zip(tags.names, is_bio)]
    return ~(is_bio[tags.codes] & legal_moves(names)[previous, tags.codes])


def _disagreements(examples: Examples) -> Ints:
    derived = encode(examples.span_array.outermost(), "BIO")
    stored = examples.table["tags"].combine_chunks().flatten().fill_null("")
    differs = pc.not_equal(stored, pa.array(derived.names).take(derived.codes))
    return count_by_run(np.asarray(differs), np.diff(examples.bounds))
