"""Writers of labelled data as text. Parquet is `tables.write_table`."""

import json
from collections.abc import Iterator
from itertools import accumulate

from spanmill.errors import SpanmillError
from spanmill.schemes import chunk, encode
from spanmill.scoring.matching import Matching
from spanmill.tables import Examples


def json_lines(examples: Examples, split: str | None = None) -> Iterator[str]:
    """One record a sentence, with spans by character. Without a source text, spaces join the tokens."""
    for batch in examples.table.select(["doc_id", "tokens", "spans", "text", "offsets"]).to_batches(4096):
        for row in batch.to_pylist():
            tokens = row["tokens"]
            if row["text"] is None:
                starts = list(accumulate((len(token) + 1 for token in tokens), initial=0))
            else:
                starts = [offset["start"] for offset in row["offsets"]]
            spans = [
                span
                | {
                    "start": starts[span["start"]],
                    "end": starts[span["end"] - 1] + len(tokens[span["end"] - 1]),
                }
                for span in row["spans"]
            ]
            text = " ".join(tokens) if row["text"] is None else row["text"]
            record = {"text": text, "spans": spans, "tokens": tokens, "doc_id": row["doc_id"], "split": split}
            yield json.dumps({k: v for k, v in record.items() if v is not None}, ensure_ascii=False) + "\n"


def column_lines(examples: Examples, scheme: str) -> Iterator[str]:
    """One token and its tag a line, with a marker before each document."""
    tags = encode(examples.span_array.outermost(), scheme).to_lists()
    previous = None
    for row, (sentence, sentence_tags) in enumerate(zip(examples.sentences(), tags)):
        if any(not token.strip() or set(token) & set("\t\r\n") for token in sentence.tokens):
            raise SpanmillError(
                f"{examples.place(row)}: columns cannot hold a token that is blank or has a tab or a line "
                "break. Convert to jsonl instead."
            )
        marker = "-DOCSTART-\tO\n\n" if sentence.doc_id not in (None, previous) else ""
        previous = sentence.doc_id
        yield (
            marker + "".join(f"{token}\t{tag}\n" for token, tag in zip(sentence.tokens, sentence_tags)) + "\n"
        )


def lost_in_columns(examples: Examples, scheme: str) -> int:
    """The mentions that tags cannot hold: nested ones, and under IO those that touch."""
    spans = examples.span_array
    return len(spans) - len(Matching(spans, chunk(encode(spans.outermost(), scheme))).exact_g)
