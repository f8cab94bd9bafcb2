"""Files that hold gold and predictions. Each finds one of two mentions, and nothing else."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import spanmill
from spanmill import SpanmillError

TEXT = "Zoë left Brell"
TOKENS, GOLD, GUESS = TEXT.split(), ["B-PER", "O", "B-LOC"], ["B-PER", "O", "O"]
SPANS = [[0, 3, "PER"], [9, 14, "LOC"]]
TAGGED = {"tokens": TOKENS, "ner_tags": GOLD}


def table(header, *columns, delimiter=","):
    return "".join(delimiter.join(row) + "\n" for row in [header.split(), *zip(TOKENS, *columns)])


def work(spans):
    values = [{"start": start, "end": end, "labels": [label]} for start, end, label in spans]
    return [{"result": [{"type": "labels", "value": value} for value in values]}]


TASK = {"data": {"text": TEXT}, "annotations": work(SPANS), "predictions": work(SPANS[:1])}
BOTH = {
    "tags": [TAGGED | {"predictions": GUESS, "pred_scores": [0.5] * 3}],
    "named tags": [{"tokens": TOKENS, "y_pred": GUESS, "y_true": GOLD}],
    "spans": [{"text": TEXT, "spans": SPANS, "predictedSpans": SPANS[:1]}],
    "Label Studio": json.dumps([TASK]),
    "model first": table("Word Model Human", GUESS, GOLD),
    "one telling heading": table("Word CRF Gold", GUESS, GOLD),
    "columns": table("token pred gold", GUESS, GOLD, delimiter=" "),
    "CoNLL-U Plus": "# global.columns = " + table("FORM PRED GOLD", GUESS, GOLD, delimiter="\t"),
}


def counts(*files):
    micro = spanmill.score(*files).micro
    return micro.gold, micro.predicted, micro.correct


@pytest.mark.parametrize("name", BOTH)
def test_each_side_is_found(write, name):
    both = write(BOTH[name])
    assert counts(both) == counts(write([TAGGED], "gold"), both) == (2, 1, 1)


def test_parquet_has_sides_too(tmp_path):
    pq.write_table(pa.Table.from_pylist(BOTH["tags"]), path := tmp_path / "a.parquet")
    assert counts(path) == counts(path, path) == (2, 1, 1)


def test_a_task_without_predictions_misses_and_one_without_annotations_is_not_scored(write):
    tasks = [TASK | {"predictions": []}, TASK, TASK | {"annotations": [], "data": {"text": "Tam left"}}]
    path = write(json.dumps(tasks))
    assert counts(path) == counts(path, path) == (4, 1, 1)
    with pytest.raises(SpanmillError, match="chooses the gold"):
        spanmill.score(path, path, tag_column="predictions")
    assert counts(path, write(json.dumps(tasks[:1] * 2), "second")) == (4, 4, 4)


def test_headings_that_do_not_tell_are_named(cli, write):
    told = cli("score", write(table("Word Ana Tam", GOLD, GUESS))).stderr
    assert "'Ana' is taken for gold" in told and "'Tam' is taken for predictions" in told


@pytest.mark.parametrize(
    "content",
    [
        [TAGGED],
        [{"text": TEXT, "spans": SPANS}],
        [TASK | {"predictions": []}],
        table("word tag", GOLD),
        "7|t|Zoë left\n7\t0\t3\tZoë\tPER\n",
    ],
    ids=range(5),
)
def test_one_side_is_never_scored_against_itself(write, content):
    with pytest.raises(SpanmillError, match="does not hold gold and predictions"):
        spanmill.score(write(content))


@pytest.mark.parametrize("more", [{"crf": GUESS}, {"pred_a": GUESS, "pred_b": GOLD}])
def test_unclear_keys_are_refused(write, more):
    with pytest.raises(SpanmillError, match=f"cannot tell .* {' or '.join(more)}"):
        spanmill.score(write([TAGGED], "gold"), write([TAGGED | more]))
