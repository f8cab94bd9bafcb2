"""The Great Expectations suites that a corpus must pass before anything trains on it."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import great_expectations as gx
import pandas as pd
import pyarrow as pa
from great_expectations import expectations
from great_expectations.data_context.types.base import ProgressBarsConfig

from spanmill.corpora.declaration import Counts, Declaration
from spanmill.errors import SpanmillError
from spanmill.tables import SCHEMA, Corpus, Examples
from spanmill.validation.facts import sentence_facts

_ROWS_NAMED = 5
_MUST_BE_ZERO = {
    "nulls": "tokens, tags or spans are missing",
    "empty_tokens": "a token is empty",
    "illegal_tags": "a tag is not legal BIO",
    "stray_spans": "a span lies outside its sentence",
    "unknown_labels": "a label is not one of the corpus's",
    "tags_unlike_spans": "tags and spans disagree",
}


def require_valid(name: str, corpus: Corpus, declared: Declaration | None) -> None:
    if failures := find_failures(corpus, declared):
        raise SpanmillError(f"{name} failed validation. Correct the data:\n  " + "\n  ".join(failures))


def find_failures(corpus: Corpus, declared: Declaration | None) -> list[str]:
    """One line for each expectation that a split fails, with its rows."""
    checker = _Checker()
    columns = {
        split: pd.DataFrame(columns=_typed_columns(data.table.schema)) for split, data in corpus.items()
    }
    if failures := [line for split in corpus for line in checker.run(split, columns[split], _schema_suite())]:
        return failures
    labels = declared.labels if declared else None
    facts = {split: pd.DataFrame(sentence_facts(data.table, labels)) for split, data in corpus.items()}
    for split, examples in corpus.items():
        failures += checker.run(split, facts[split], _sentence_suite(split), examples)
    expected = declared.expected if declared else {}
    for split, counts in expected.items():
        # The counts are those of the published splits, so what was held out of train goes back in.
        held_out = [name for name in corpus if name not in expected] if split == "train" else []
        parts = [facts.get(name, facts["train"][:0]) for name in (split, *held_out)]
        failures += checker.run(split, pd.concat(parts), _count_suite(counts))
    return failures


def _typed_columns(schema: pa.Schema) -> list[str]:
    expected = {field.name: field.type for field in SCHEMA}
    return [f.name if f.type == expected.get(f.name, f.type) else f"{f.name}: {f.type}" for f in schema]


def _schema_suite() -> Iterator[Any]:
    description = f"the table needs the columns {', '.join(SCHEMA.names)}"
    yield expectations.ExpectTableColumnsToMatchSet(
        column_set=SCHEMA.names, exact_match=False, description=description
    )


def _sentence_suite(split: str) -> Iterator[Any]:
    # Checks on values pass on an empty table, so the row count is checked by itself.
    yield expectations.ExpectTableRowCountToBeBetween(min_value=1, description="the split is empty")
    yield expectations.ExpectColumnPairValuesToBeEqual(
        column_A="tokens", column_B="tags", description="tokens and tags differ in number"
    )
    for column, fault in _MUST_BE_ZERO.items():
        yield expectations.ExpectColumnValuesToBeInSet(column=column, value_set=[0], description=fault)
    if split == "train":
        yield expectations.ExpectColumnSumToBeBetween(
            column="entities", min_value=1, description="there is no entity to learn from"
        )


def _count_suite(counts: Counts) -> Iterator[Any]:
    for column, count in asdict(counts).items():
        if column == "sentences":
            yield expectations.ExpectTableRowCountToEqual(
                value=count, description=f"expected {count} sentences"
            )
        elif count is not None:
            yield expectations.ExpectColumnSumToBeBetween(
                column=column, min_value=count, max_value=count, description=f"expected {count} {column}"
            )


class _Checker:
    def __init__(self) -> None:
        context = gx.get_context(mode="ephemeral")
        context.variables.progress_bars = ProgressBarsConfig(globally=False)
        asset = context.data_sources.add_pandas("corpus").add_dataframe_asset("split")
        self.batches = asset.add_batch_definition_whole_dataframe("whole")

    def run(
        self, split: str, frame: pd.DataFrame, suite: Iterator[Any], examples: Examples | None = None
    ) -> list[str]:
        batch = self.batches.get_batch({"dataframe": frame})
        outcome = batch.validate(gx.ExpectationSuite(split, list(suite)), result_format="SUMMARY")
        failed: list[Any] = [result for result in outcome.results if not result.success]
        return [f"{split}: {r.expectation_config.description}{_evidence(r.result, examples)}" for r in failed]


def _evidence(result: dict[str, Any], examples: Examples | None) -> str:
    rows = result.get("partial_unexpected_index_list")
    if not (rows and examples):
        return f" (found {result.get('observed_value')})"
    named = ", ".join(f"row {row} ({examples.place(row)})" for row in rows[:_ROWS_NAMED])
    more = result["unexpected_count"] - _ROWS_NAMED
    return f" in {named}" + (f" and {more:,} more" if more > 0 else "")
