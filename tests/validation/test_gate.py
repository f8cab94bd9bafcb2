from dataclasses import replace

import pyarrow as pa
import pytest

import spanmill
from spanmill.corpora.declaration import Counts, Declaration
from spanmill.tables import SCHEMA, Examples
from spanmill.validation.gate import find_failures
from spanmill.validation.statistics import corpus_statistics

DECLARED = Declaration(
    title="",
    licence="",
    citation="",
    files=[],
    labels=["X"],
    expected={"train": Counts(sentences=2, tokens=3, entities=2)},
)


@pytest.fixture
def train(write):
    return spanmill.read(write("a B-X\n\nb O\nc B-X\n"))


def test_a_sound_corpus_passes_also_after_a_split_is_held_out(train):
    assert find_failures({"train": train}, DECLARED) == []
    assert find_failures({"train": train.take([0]), "validation": train.take([1])}, DECLARED) == []


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"tags": ["O"]}, "tokens and tags differ in number"),
        ({"tags": ["O", "I-X"]}, "a tag is not legal BIO"),
        ({"tags": ["O", "X"]}, "a tag is not legal BIO"),
        ({"tags": ["O", "O"]}, "tags and spans disagree"),
        ({"tokens": ["b", ""]}, "a token is empty"),
        ({"spans": None}, "tokens, tags or spans are missing"),
        ({"spans": [{"start": 1, "end": 3, "label": "X"}]}, "a span lies outside its sentence"),
        ({"spans": [{"start": 1, "end": 2, "label": "Y"}]}, "a label is not one of the corpus's"),
    ],
)
def test_a_faulty_row_is_named(train, change, fault):
    first, second = train.table.to_pylist()
    broken = Examples(pa.Table.from_pylist([first, second | change], SCHEMA))
    assert f"train: {fault} in row 1 (data.txt:3)" in find_failures({"train": broken}, DECLARED)


def test_schema_counts_and_emptiness_are_checked(train):
    assert (
        "needs the columns" in find_failures({"train": Examples(train.table.drop_columns("tags"))}, None)[0]
    )
    assert find_failures({"train": train, "test": train.take([])}, None) == [
        "test: the split is empty (found 0)"
    ]
    more = replace(DECLARED, expected={"train": Counts(sentences=3, tokens=4)})
    assert sorted(find_failures({"train": train}, more)) == [
        "train: expected 3 sentences (found 2)",
        "train: expected 4 tokens (found 3)",
    ]


def test_duplicates_overlap_and_missing_types_are_counted(train, write):
    test = spanmill.read(write("a B-Y\n\na B-Y\n\nz O\n"))
    found = corpus_statistics({"train": train, "test": test})
    assert (found["test"].duplicates, found["test"].also_in_train, found["test"].missing_types) == (
        1,
        2,
        ["X"],
    )
    assert (found["train"].duplicates, found["train"].tokens, found["train"].entities) == (0, 3, {"X": 2})
