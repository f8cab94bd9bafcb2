import json

import datasets
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import spanmill
from spanmill import Span, SpanmillError

TAGGED = {"tokens": ["2021-05-01", "Orla"], "tags": ["O", "B-PER"]}
ORLA = [(Span(1, 2, "PER"),)]


def spans(*triples):
    return [{"start": start, "end": end, "label": label} for start, end, label in triples]


@pytest.mark.parametrize(
    "content",
    [
        [TAGGED],
        json.dumps([TAGGED], indent=2),
        ("\r\n" + json.dumps(TAGGED) + "\r\n\r\n").encode("utf-16"),
        [{"words": TAGGED["tokens"], "ner": TAGGED["tags"], "id": 3}],
        [{"tokens": TAGGED["tokens"], "spans": spans((1.0, 2.0, "PER"))}],
        [TAGGED | {"tags": ["CD", "NNP"], "ner": TAGGED["tags"]}],
        [TAGGED | {"spans": []}],
        [{"text": "2021-05-01 Orla", "tokens": TAGGED["tokens"], "spans": spans((11, 15, "PER"))}],
    ],
)
def test_record_shapes_give_the_same_data(write, content):
    examples = spanmill.read(write(content))
    assert (examples.table["tokens"].to_pylist(), examples.spans()) == ([TAGGED["tokens"]], ORLA)


def test_numbered_tags_need_their_names_and_zero_need_not_be_outside(write):
    path = write([TAGGED | {"tags": [1, 0]}])
    with pytest.raises(SpanmillError, match=r"label\.json"):
        spanmill.read(path)
    write('{"B-PER": 0, "O": 1}', "label.json")
    assert spanmill.read(path).spans() == ORLA
    with pytest.raises(SpanmillError, match=":2: a tag is not between 0 and 1"):
        spanmill.read(write([TAGGED | {"tags": [1, 0]}, TAGGED | {"tags": [2, 0]}]))


def test_a_span_inside_a_word_splits_it_and_edge_spaces_are_trimmed(write):
    examples = spanmill.read(
        write([{"text": "🚀 ZorvexBrell deal", "spans": spans((1, 8, "A"), (8, 13, "B"))}])
    )
    assert examples.table["tokens"].to_pylist() == [["🚀", "Zorvex", "Brell", "deal"]]
    assert examples.spans() == [(Span(1, 2, "A"), Span(2, 3, "B"))]
    assert examples.ledger.counts("repaired") == {
        "words split at a span; spaces trimmed from a span": 1,
        "words split at a span": 1,
    }


def test_nested_spans_and_two_labels_on_one_span_are_kept(write):
    record = {"text": "Bank of Brell", "spans": spans((0, 13, "ORG"), (8, 13, "LOC"), (8, 13, "ORG"))}
    examples = spanmill.read(write([record]))
    assert examples.spans() == [(Span(0, 3, "ORG"), Span(2, 3, "LOC"), Span(2, 3, "ORG"))]
    assert examples.table["tags"].to_pylist() == [["B-ORG", "I-ORG", "I-ORG"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ([TAGGED, TAGGED | {"tags": ["O"]}], ":2: `tokens` and `tags` differ in length"),
        ([TAGGED, {"tokens": ["a"]}], ":2: this record has no `tags`"),
        ([TAGGED, TAGGED | {"tokens": ["a", None]}], ":2: `tokens` holds a null"),
        ([TAGGED, TAGGED | {"tokens": ["a", 7]}], ":2: `tokens` must be of the type"),
        ([TAGGED, TAGGED | {"tags": ["0", "B-PER"]}], ":2: '0' is not a tag"),
        (json.dumps(TAGGED) + '\n\n{"tokens": [', ":3: not valid JSON"),
        ([{"text": "a", "spans": spans((0, 2, "X"))}], ":1: 0-2 X: it is empty or lies outside 0-1"),
        ([{"text": "a", "spans": [], "answer": "reject"}], ":1: answered with reject"),
        ([TAGGED | {"tags": ["CD", "NNP"]}], "`tags` has no entity tag"),
        ([TAGGED | {"split": "train"}, TAGGED], ":2: this record has no `split`"),
        ([{"text": "🚀 Orla.", "spans": [spans((3, 7, "X"))[0] | {"text": "Venn"}]}], ":1: .* not 'Venn'"),
        ([{"sentence": "a"}], "This has sentence"),
        ([TAGGED | {"split": "train"}, TAGGED | {"split": 0}], "which split 0 belongs to"),
        ([{"text": "a", "spans": spans(("9" * 400, "1", "X"))}], ":1: .* its offsets are"),
        ([{"result": [], "task": {"data": None}}], ":1: the export lacks its text"),
    ],
)
def test_faults_name_their_place(write, content, message):
    with pytest.raises(SpanmillError, match=message):
        spanmill.read(write(content))


@pytest.mark.parametrize("change", [{"tokens": [{"text": "a"}] * 2}, {"tags": [[], []]}, {"doc_id": [1]}])
def test_a_column_of_the_wrong_type_is_refused(tmp_path, change):
    pq.write_table(pa.Table.from_pylist([TAGGED | change]), path := tmp_path / "a.parquet")
    with pytest.raises(SpanmillError, match=r"a\.parquet: a column is of the wrong type"):
        spanmill.read(path)


def test_half_a_character_in_an_id_is_spelt_out(write):
    table = spanmill.read(write([{"text": "a", "spans": [], "doc_id": "d\ud83d"}])).table
    assert table["doc_id"].to_pylist() == ["d\\ud83d"]


def test_hugging_face_data_sets_bring_their_label_names(tmp_path):
    tags = datasets.List(datasets.ClassLabel(names=["B-PER", "O"]))
    features = datasets.Features({"tokens": datasets.List(datasets.Value("string")), "ner_tags": tags})
    data = datasets.Dataset.from_dict({"tokens": [TAGGED["tokens"]], "ner_tags": [[1, 0]]}, features)
    datasets.DatasetDict(train=data, dev=data).save_to_disk(tmp_path / "saved")
    data.to_parquet(tmp_path / "repository" / "data" / "test-00000-of-00001.parquet")
    assert list(spanmill.read_corpus(tmp_path / "saved")) == ["train", "validation"]
    assert spanmill.read(tmp_path / "saved", "validation").spans() == ORLA
    assert spanmill.read(next(tmp_path.rglob("*.parquet"))).spans() == ORLA
    assert spanmill.read(f"hf:{tmp_path / 'repository'}", "test").spans() == ORLA


def test_a_folder_is_split_by_its_file_names(write, tmp_path):
    for name in ("eng.train", "eng.testa", "eng.testb", "README.md"):
        write(f"{name} B-X\n", name)
    first_words = {split: data.words()[0].as_py() for split, data in spanmill.read_corpus(tmp_path).items()}
    assert first_words == {"train": "eng.train", "validation": "eng.testa", "test": "eng.testb"}
    write("a O\n", "latest.txt")
    with pytest.raises(SpanmillError, match=r"which split latest\.txt"):
        spanmill.read_corpus(tmp_path)


def test_shards_are_joined_but_a_rival_file_is_not(write, tmp_path):
    for name in ("test00.conll", "test01.conll", "test01.conll.bak"):
        write("a B-X\n", name)
    assert len(spanmill.read(tmp_path)) == 2
    write("a O\n", "test.pred.conll")
    with pytest.raises(SpanmillError, match="all look like test data"):
        spanmill.read(tmp_path)


def test_our_table_exported_as_json_keeps_its_token_spans(root, write):
    examples = spanmill.read(root / "data/sample/campus", "test")
    assert spanmill.read(write(examples.table.to_pylist())).spans() == examples.spans()
