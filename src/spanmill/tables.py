"""Labelled sentences as an Arrow table."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spanmill.ledger import Ledger
from spanmill.schemes import encode
from spanmill.spans import Ints, Sentence, Span, SpanArray, bounds_of

if TYPE_CHECKING:
    import datasets
    import polars

SPLITS = ("train", "validation", "test")

SPAN = pa.struct([("start", pa.int32()), ("end", pa.int32()), ("label", pa.string())])
OFFSET = pa.struct([("start", pa.int32()), ("end", pa.int32())])
SCHEMA = pa.schema(
    [
        ("doc_id", pa.string()),  # null where the format has no documents
        ("tokens", pa.list_(pa.string())),
        ("tags", pa.list_(pa.string())),  # BIO, of the outermost spans
        ("spans", pa.list_(SPAN)),  # in tokens; they may nest
        ("text", pa.string()),  # null where the format has only tokens
        ("offsets", pa.list_(OFFSET)),  # of each token in `text`
        ("source", pa.string()),  # the raw file
        ("line", pa.int32()),  # or record, counted from 1
        ("annotator", pa.string()),  # whose copy of the document this is; null where nobody is named
        ("record_id", pa.string()),  # by which an annotation tool knows the record, such as a task's id
    ]
)


@dataclass(frozen=True, eq=False)
class Examples:
    """Labelled sentences, one a row."""

    table: pa.Table
    ledger: Ledger = field(default_factory=Ledger)  # what the reader did to its input
    scheme: str | None = None  # of the tags that they were read from

    @classmethod
    def build(
        cls,
        words: pa.Array,
        spans: SpanArray,
        ledger: Ledger | None = None,
        scheme: str | None = None,
        /,
        **columns: Any,
    ) -> Self:
        """Make the table from all tokens end to end, their spans, and any other columns of `SCHEMA`."""
        bounds = pa.array(spans.bounds, pa.int32())
        tags = encode(spans.outermost(), "BIO")
        columns["tokens"] = pa.ListArray.from_arrays(bounds, words.cast(pa.string()))
        columns["tags"] = pa.ListArray.from_arrays(bounds, pa.array(tags.names).take(tags.codes))
        columns["spans"] = spans_to_arrow(spans)
        absent = {f.name: pa.nulls(len(bounds) - 1, f.type) for f in SCHEMA if f.name not in columns}
        return cls(pa.table(columns | absent, schema=SCHEMA), ledger or Ledger(len(spans)), scheme)

    @classmethod
    def of(
        cls, sentences: Sequence[Sentence] = (), spans: Sequence[Sequence[Span]] = (), **columns: Any
    ) -> Self:
        """These sentences, with these spans or with none. Without arguments, an empty split."""
        words = pa.array([word for sentence in sentences for word in sentence.tokens], pa.string())
        array = SpanArray.from_spans(
            spans or [()] * len(sentences), bounds_of(len(s.tokens) for s in sentences)
        )
        return cls.build(words, array, doc_id=[sentence.doc_id for sentence in sentences], **columns)

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        ledger = Ledger.join(part.ledger for part in parts)
        tables = [part.table for part in parts]
        return cls(pa.concat_tables(tables, promote_options="default"), ledger, parts[0].scheme)

    def __len__(self) -> int:
        return self.table.num_rows

    def __repr__(self) -> str:
        return f"<Examples: {len(self):,} sentences, {len(self.span_array):,} entities>"

    def take(self, rows: Sequence[int] | Ints) -> Self:
        return type(self)(self.table.take(np.asarray(rows, np.int64)))

    @cached_property
    def bounds(self) -> Ints:
        return bounds_of(pc.list_value_length(self.table["tokens"]).to_numpy())

    @cached_property
    def span_array(self) -> SpanArray:
        return spans_from_arrow(self.table["spans"], self.bounds)

    def words(self) -> pa.Array:
        """All tokens, end to end."""
        return self.table["tokens"].combine_chunks().flatten()

    def sentences(self) -> list[Sentence]:
        """The sentences without their labels, as a tagger gets them."""
        return list(map(Sentence, self.table["tokens"].to_pylist(), self.table["doc_id"].to_pylist()))

    def spans(self) -> list[tuple[Span, ...]]:
        return self.span_array.to_spans()

    def with_columns(self, columns: dict[str, pa.Array]) -> Self:
        """These columns replace those of their names, or come last."""
        return replace(self, table=pa.table(dict(zip(self.table.column_names, self.table.columns)) | columns))

    def with_predictions(self, spans: SpanArray) -> pa.Table:
        """These sentences with other spans, and a column of their confidences."""
        kept = {name: self.table[name] for name in SCHEMA.names if name not in ("tokens", "tags", "spans")}
        scores = pa.nulls(len(spans), pa.float32()) if spans.scores is None else pa.array(spans.scores)
        column = pa.ListArray.from_arrays(pa.array(spans.sentence_bounds(), pa.int32()), scores)
        return self.build(self.words(), spans, **kept).table.append_column("scores", column)

    def unlabelled(self) -> Self:
        empty = self.with_predictions(self.span_array[np.arange(0)])
        return self.with_columns({name: empty[name] for name in ("tags", "spans")})

    def place(self, row: int) -> str:
        """Where a row came from, for messages."""
        return f"{self.table['source'][row]}:{self.table['line'][row]}"

    def to_polars(self) -> "polars.DataFrame":
        import polars

        return polars.DataFrame(self.table)

    def to_dataset(self) -> "datasets.Dataset":
        import datasets

        return datasets.Dataset(self.table)


# A corpus is its splits by name, in the order of SPLITS.
Corpus = dict[str, Examples]


def ledger_of(corpus: Corpus) -> Ledger:
    return Ledger.join(examples.ledger for examples in corpus.values())


def spans_to_arrow(spans: SpanArray) -> pa.ListArray:
    base = spans.bounds[spans.sentences]
    columns = {
        "start": pa.array(spans.starts - base, pa.int32()),
        "end": pa.array(spans.ends - base, pa.int32()),
        "label": pa.array(spans.labels, pa.string()).take(spans.codes),
    }
    records = pa.StructArray.from_arrays(list(columns.values()), list(columns))
    return pa.ListArray.from_arrays(pa.array(spans.sentence_bounds(), pa.int32()), records)


def offsets_to_arrow(bounds: Ints, starts: Ints, ends: Ints, absent: pa.Array | None = None) -> pa.ListArray:
    edges = pa.StructArray.from_arrays([pa.array(starts), pa.array(ends)], fields=list(OFFSET))
    return pa.ListArray.from_arrays(pa.array(bounds, pa.int32()), edges, mask=absent)


def spans_from_arrow(column: pa.ChunkedArray, bounds: Ints) -> SpanArray:
    lists = column.combine_chunks()
    base = np.repeat(bounds[:-1], pc.list_value_length(lists).to_numpy())
    records = lists.flatten()
    starts, ends = (base + records.field(name).to_numpy() for name in ("start", "end"))
    coded = records.field("label").dictionary_encode()
    labels = tuple(coded.dictionary.to_pylist())
    spans = SpanArray(bounds, starts, ends, coded.indices.to_numpy(), labels)
    return spans.with_labels(sorted(labels)).ordered()
