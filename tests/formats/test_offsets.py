"""Spans by character: their units, their repairs, the ledger, and the cutting into sentences."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import spanmill
from spanmill import Span, SpanmillError

REUSES_FILES = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def record(text, *spans, **more):
    return {"text": text, "spans": [dict(zip(("start", "end", "label", "text"), s)) for s in spans], **more}


@pytest.mark.parametrize(
    ("given", "edges", "reason"),
    [
        (record("🚀 Orla Venn left.", (3, 12, "X")), (2, 11), "UTF-16"),
        (record("🚀 Orla Venn left.", (2, 11, "X")), (2, 11), None),
        (record("It was\r\nbuilt in 2022", (16, 20, "X")), (17, 21), "CRLF as one"),
        (record("🚀🚀\r\nOrla left", (5, 9, "X")), (4, 8), "UTF-16 units with CRLF"),
        (record("🚀北京大学", (2, 4, "X", "北京")), (1, 3), "UTF-16"),
        (record("Ask \u200c Orla Venn today", (6, 15, "X")), (6, 15), None),
        (record("Met Orla today", (3, 8, "X")), (4, 8), "spaces trimmed"),
        (record("Met Orla today", (4, 7, "X", "Orla")), (4, 8), "moved to its stored text"),
        (record("Met Orla\nVenn", (4, 13, "X", "Orla\\nVenn")), (4, 13), None),
        (record("Met Orla today", ("4", 8.0, "X")), (4, 8), None),
        (record("Met Orla today", (4, 8, "")), (4, 8), "no type"),
    ],
)
def test_offsets_become_code_points_and_the_ledger_says_how(cli, write, given, edges, reason):
    result = cli("convert", write([given]))
    assert [(span["start"], span["end"]) for span in json.loads(result.stdout)["spans"]] == [edges]
    assert reason in result.stderr and "data.txt:1" in result.stderr if reason else result.stderr == ""


def test_an_ambiguous_unit_is_asked_for_unless_another_record_settles_it(cli, write, converted):
    unclear = record("🚀北京大学", (2, 4, "X"))
    message = cli("convert", path := write([unclear]), status=1).stderr
    assert all(part in message for part in ("data.txt:1", "'京大'", "'北京'", "--offsets"))
    assert converted(path, "--offsets", "utf-16") == [[("北京", "X")]]
    assert converted(path, "--offsets", "code-points") == [[("京大", "X")]]
    assert converted(write([unclear, record("🚀 Orla left", (3, 7, "X"))]))[0] == [("北京", "X")]


@REUSES_FILES
@given(st.lists(st.sampled_from(["🚀", "\r\n", "𝒳y", "met"]), max_size=6), st.booleans(), st.booleans())
def test_stored_text_settles_every_unit(write, before, utf16, crlf):
    prefix = " ".join([*before, ""])
    counted = prefix.replace("\r\n", "\n") if crlf else prefix
    start = len(counted.encode("utf-16-le")) // 2 if utf16 else len(counted)
    examples = spanmill.read(write([record(f"{prefix}Orla left", (start, start + 4, "X", "Orla"))]))
    assert examples.words()[int(examples.span_array.starts[0])].as_py() == "Orla"


def test_a_span_inside_a_token_splits_it(converted, write):
    path = write([record("a Zorvex/Brell deal", (2, 8, "ORG"), (9, 14, "ORG"))])
    assert converted(path) == [[("Zorvex", "ORG"), ("Brell", "ORG")]]


def test_a_bad_span_costs_its_record_and_no_more(cli, write, tmp_path):
    records = [
        record("Orla left", (0, 4, "PER"), (0, 4, "PER")),
        record("Tam met Quill", (0, 3, "PER"), (80, 85, "PER")),
        {"text": "Venn was never labelled"},
        {"text": None, "spans": []},
    ]
    path = write(records)
    assert spanmill.read(path).table["text"].to_pylist() == ["Orla left"]
    assert len(spanmill.read(path, assume_complete=True)) == 3
    result = cli("convert", path, "--to", "conll", "--ledger", tmp_path / "ledger")
    assert "4 spans read = 1 kept + 0 repaired + 3 rejected" in result.stderr and "Tam" not in result.stdout
    entries = map(json.loads, (tmp_path / "ledger").read_text().splitlines())
    assert [(e["source"], e["line"], e["action"], e["reason"]) for e in entries] == [
        ("data.txt", 1, "rejected", "repeated"),
        ("data.txt", 2, "rejected", "outside its text"),
        ("data.txt", 2, "left out", "a span cannot be placed"),
        ("data.txt", 3, "left out", "no key for spans"),
        ("data.txt", 4, "left out", "no `text`"),
    ]
    # JSON Lines keeps what is good of the record, with a mark that still keeps it from training.
    marked = cli("convert", path).stdout
    assert "Tam met" in marked and len(spanmill.read(write(marked, "marked.jsonl"))) == 1
    assert "part of the input" in cli("convert", path, "--ledger", path, status=2).stderr


EDGES = st.integers(-1, 24)
SPANS = st.lists(st.tuples(EDGES, EDGES, st.sampled_from(["A", "B", "O", None])), max_size=3)


@REUSES_FILES
@given(st.lists(st.tuples(st.text("Ab. \n\u200c🚀\ud83d", min_size=15, max_size=24), SPANS), max_size=4))
def test_the_ledger_balances(write, rows):
    records = [record("Orla", (0, 4, "A")), *(record(text, *spans) for text, spans in rows)]
    examples = spanmill.read(write(records), offsets="utf-16")
    assert examples.ledger.read == sum(len(r["spans"]) for r in records)
    assert examples.ledger.kept + examples.ledger.repaired == len(examples.span_array)


def test_running_text_is_cut_for_training_but_never_inside_a_span(cli, write, tmp_path):
    text = " Orla saw Go! Team live. It rained.\n\nTam left. "
    path = write([record("First"), record(text, (10, 18, "ORG"), (37, 40, "PER"))])
    for form in ("jsonl", "parquet", "docbin"):
        cli("convert", path, "--to", form, "--out", tmp_path / f"out.{form.replace('docbin', 'spacy')}")
    for file in (path, *tmp_path.glob("out.*")):
        examples = spanmill.read(file).take([1, 2, 3])
        assert examples.table["text"].to_pylist() == [
            " Orla saw Go! Team live. ",
            "It rained.\n\n",
            "Tam left. ",
        ]
        assert examples.spans() == [(Span(2, 5, "ORG"),), (), (Span(0, 1, "PER"),)]
        assert examples.table["line"].to_pylist() == [2, 2, 2] and len(examples.table["doc_id"].unique()) == 1


@pytest.mark.parametrize(
    "spell", [lambda word: json.dumps(record(word)) + "\n", lambda word: f"-DOCSTART- O\n\n{word} O\n\n"]
)
def test_made_up_ids_follow_the_content(write, spell):
    def ids(name, *words):
        return spanmill.read(write("".join(map(spell, words)), name)).table["doc_id"].to_pylist()

    orla, tam = ids("one", "Orla", "Tam")
    venn, *others = ids("two", "Venn", "Tam", "Orla")
    assert others == [tam, orla] and len({orla, tam, venn}) == 3


def test_scores_pair_records_with_their_predictions(cli, write, crf_model, tmp_path):
    good, bad = (
        record("Mayor Orla Venn spoke. It rained.", (6, 15, "PER")),
        record("Tam left", (0, 30, "PER")),
    )
    gold = write([good | {"annotator": "a"}, bad, good | {"annotator": "b"}], "gold")
    micro = spanmill.score(gold, write([good, record("Tam left", (0, 3, "PER"))])).micro
    assert (micro.gold, micro.predicted, micro.correct) == (2, 2, 2)
    with pytest.raises(SpanmillError, match=":2: a span cannot be placed"):
        spanmill.score(gold, write([good, bad]))
    with pytest.raises(SpanmillError, match="gold has"):
        spanmill.score(write([good], "one"), write([good, record("Other text")]))
    expected = spanmill.evaluate(crf_model, gold, predictions=tmp_path / "p.parquet")
    assert spanmill.score(gold, tmp_path / "p.parquet").micro == expected.micro
    assert spanmill.score(gold, write(cli("convert", gold, "--to", "conll").stdout)).micro.f1 == 100


@pytest.mark.parametrize(("left", "right"), [(0, -1), (1, 0), (1, 1)])
def test_a_file_that_is_off_by_one_is_moved(converted, write, left, right):
    spans = {"Zoë Venn left Brell": [(0, 8), (14, 19)], "Ask X, then\r\nTam.": [(4, 5), (13, 16)]}
    path = write([record(t, *((s + left, e + right, "A") for s, e in own)) for t, own in spans.items()])
    assert converted(path) == [[("Zoë Venn", "A"), ("Brell", "A")], [("X", "A"), ("Tam", "A")]]
    assert spanmill.read(path).ledger.repaired == 4


def test_spans_that_only_sometimes_end_inside_a_word_stay(converted, write):
    path = write([record("Zoës Tams Brell left", (0, 3, "A"), (5, 8, "A"), (10, 15, "A"))])
    assert converted(path) == [[("Zoë", "A"), ("Tam", "A"), ("Brell", "A")]]
    path = write([record("Zoës Tams", (0, 3, "A"), (5, 8, "A"))])
    assert converted(path, "--offsets", "code-points") == [[("Zoë", "A"), ("Tam", "A")]]
