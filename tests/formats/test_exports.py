"""Every format that is written reads back the same, in spanmill and in the format's own library."""

import json
from itertools import accumulate
from pathlib import Path
from tempfile import mkdtemp

import conllu
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spanmill.cli.convert import FORMS
from spanmill.formats.writing import WRITERS

QUICK = settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
WORDS = [
    "Zoë",
    "NA",
    "007",
    "O",
    "B-X",
    "#",
    "_",
    ",",
    '"',
    "|",
    "{",
    "\\n",
    "🚀",
    "北",
    "e\u0301",
    ".",
    "tag",
]
GAPS = [" ", " ", " ", "  ", "\n", "\r\n", "\t", "\xa0", " \u200c ", "\u2028", "\n\n"]


@st.composite
def records(draw, nested):
    pairs = draw(st.lists(st.tuples(st.sampled_from(GAPS), st.sampled_from(WORDS)), min_size=1, max_size=8))
    ends = list(accumulate(len(gap + word) for gap, word in pairs))
    places = st.integers(0, len(pairs) - 1)
    spans, reach = [], -1
    for first, last, label in sorted(draw(st.sets(st.tuples(places, places, st.sampled_from(["A", "b-c"]))))):
        if first <= last and (nested or first > reach):
            spans.append({"start": ends[first] - len(pairs[first][1]), "end": ends[last], "label": label})
            reach = last
    return {"text": "".join(gap + word for gap, word in pairs), "spans": spans}


def mentions(record):
    return sorted((span["start"], span["end"], span["label"]) for span in record["spans"])


def squeezed(all_records):
    """What tags can hold: the characters of the words, and the mentions among them."""
    text, found = "", []
    for record in all_records:
        at = [
            len(text) + len("".join(record["text"][:i].replace("\u200c", "").split()))
            for i in range(len(record["text"]) + 1)
        ]
        found += [(at[start], at[end], label) for start, end, label in mentions(record)]
        text += "".join(record["text"].replace("\u200c", "").split())
    return text, found


@pytest.fixture
def export(cli, write, tmp_path):
    def to(form, given, *more):
        out = Path(mkdtemp(dir=tmp_path), f"out{WRITERS[form].suffix}")
        cli("convert", write(given), "--to", form, "--out", out, "--offsets", "code-points", *more)
        return out

    return to


def test_the_command_offers_every_writer():
    assert set(FORMS) == set(WRITERS)


@pytest.mark.parametrize("form", WRITERS)
@QUICK
@given(data=st.data())
def test_round_trip(cli, export, form, data):
    of_tags = WRITERS[form].of_tags
    given = data.draw(
        st.lists(records(nested=not of_tags), min_size=1, max_size=3, unique_by=lambda r: r["text"])
    )
    given = [{"text": "Orla left", "spans": [{"start": 0, "end": 4, "label": "A"}]}, *given]
    out = export(form, given, "--scheme", data.draw(st.sampled_from(["BIO", "IOB1", "BILOU"])))
    result = cli("convert", out, *["--tag-column", "predictions"] * (form == "label-studio"))
    back = list(map(json.loads, result.stdout.split("\n")[:-1]))
    if of_tags:
        assert squeezed(back) == squeezed(given)
    else:
        assert [(r["text"], mentions(r)) for r in back] == [(r["text"], mentions(r)) for r in given]
    assert "rejected," not in result.stderr


@QUICK
@given(records(nested=False))
def test_spacy_and_conllu_read_what_is_written(export, record):
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    (doc,) = DocBin().from_disk(export("docbin", [record])).get_docs(Vocab())
    assert doc.text == record["text"] and doc.has_annotation("ENT_IOB", require_complete=True)
    assert [(e.start_char, e.end_char, e.label_) for e in doc.ents] == mentions(record)
    words = [word for sentence in conllu.parse(export("conllu", [record]).read_text()) for word in sentence]
    assert "".join(word["form"] for word in words) == squeezed([record])[0]
    opened = [word["misc"]["NE"][2:] for word in words if word["misc"]["NE"].startswith("B-")]
    assert opened == [label for *_, label in mentions(record)]


@pytest.mark.parametrize("form", ["jsonl", "conllu", "docbin", "brat", "parquet"])
def test_annotators_copies_stay_one_document(cli, export, form):
    spans = [{"start": 0, "end": 4, "label": "A"}]
    out = export(form, [{"text": "Orla left", "spans": spans, "annotator": who} for who in ("ana", "tam")])
    ana, tam = map(json.loads, cli("convert", out).stdout.splitlines())
    assert (ana["annotator"], tam["annotator"], ana["doc_id"]) == ("ana", "tam", tam["doc_id"])


@pytest.mark.parametrize("form", ["jsonl", "conllu", "docbin", "brat", "parquet", "label-studio"])
def test_the_only_annotator_of_a_text_is_kept(cli, export, form):
    spans, names = (
        [{"start": 0, "end": 4, "label": "A"}],
        {"Bram ran": None, "Orla left": "a@x", "Venn sat": "tam"},
    )
    out = export(form, [{"text": text, "spans": spans, "annotator": who} for text, who in names.items()])
    back = cli("convert", out, *["--tag-column", "predictions"] * (form == "label-studio")).stdout
    assert {r["text"]: r.get("annotator") for r in map(json.loads, back.splitlines())} == names


def test_a_refusal_advises_only_what_helps(cli, export, write):
    out = export("label-studio", [{"text": "Orla left", "spans": [[0, 4, "A"]]}])
    told = cli("convert", out, status=1).stderr
    assert "1 spans read" in told and "--tag-column predictions" in told and "--assume-complete" not in told
    assert "--" not in cli("convert", write([{"text": "Orla left", "answer": "reject"}]), status=1).stderr
    assert "--assume-complete" in cli("convert", write([{"text": "Orla left"}]), status=1).stderr


def test_losses_are_told_and_no_folder_is_replaced(cli, write, tmp_path):
    spans = [{"start": 0, "end": 13, "label": "ORG"}, {"start": 8, "end": 13, "label": "a place"}]
    path = write([{"text": "Bank of Brell", "spans": spans, "annotator": "../ana"}])
    told = cli("convert", path, "--to", "conll").stderr
    assert "cannot hold 1 nested" in told and "annotators of 1" in told
    assert "types of 1 mentions" in cli("convert", path, "--to", "brat", "--out", tmp_path / "b").stderr
    assert (
        tmp_path / "b/___ana/1.ann"
    ).read_text() == "T1\tORG 0 13\tBank of Brell\nT2\ta_place 8 13\tBrell\n"
    assert "already there" in cli("convert", path, "--to", "brat", "--out", tmp_path / "b", status=2).stderr
