"""The exports of annotation tools."""

import json
import zipfile

import pytest

import spanmill
from spanmill import SpanmillError

TEXT = "Zoë Venn left Brell."
BOTH = [("Zoë Venn", "PER"), ("Brell", "LOC")]
TRIPLES = [[0, 8, "PER"], [14, 19, "LOC"]]
REGIONS = [{"start": s, "end": e, "text": TEXT[s:e], "labels": [label]} for s, e, label in TRIPLES]
RESULT = [{"from_name": "ner", "to_name": "text", "type": "labels", "value": region} for region in REGIONS]
SPANS = [dict(zip(("start", "end", "label"), triple)) for triple in TRIPLES]
PUBTATOR = (
    "7|t|Zoë Venn\n7|a|left Brell.\n7\t0\t8\tZoë Venn\tPER\tD1\n7\t14\t19\tBrell\tLOC\n7\tCID\tD1\tD2\n\n"
)
WEBANNO = (
    "#FORMAT=WebAnno TSV 3.3\n#T_SP=de.dkpro.pos.POS|PosValue\n"
    "#T_SP=de.dkpro.ner.NamedEntity|identifier|value\n\n\n"
    "#Text=Zoë Venn left Brell.\n1-1\t0-3\tZoë\tN\t*[1]\tPER[1]\t\n1-2\t4-8\tVenn\tN\t*[1]\tPER[1]\t\n"
    "1-3\t9-13\tleft\tV\t_\t_\t\n1-4\t14-19\tBrell\tN\t*\tLOC\t\n1-5\t19-20\t.\tP\t_\t_\t\n"
)


def conllu(*rows):
    return "".join("\t".join([*row[:2], *"_" * 7, row[2]]) + "\n" for row in map(str.split, rows)) + "\n"


def task(*annotations, text=TEXT, **more):
    return {"id": 1, "data": {"text": text}, "annotations": list(annotations), **more}


def lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


CONLLU = conllu(
    "1 Zoë name=B-PER", "2 Venn name=I-PER", "3 left _", "4 Brell SpaceAfter=No|name=B-LOC", "5 . _"
)
EXPORTS = {
    "Label Studio": json.dumps([task({"result": [*RESULT, {"type": "relation"}]})], indent=1),
    "old Label Studio": json.dumps(
        {"data": {"body": TEXT, "url": "x" * 50}, "completions": [{"result": RESULT}]}
    ),
    "cloud storage": json.dumps({"result": RESULT, "task": {"data": {"text": TEXT}}}, indent=1),
    "JSON-MIN": json.dumps([{"body": TEXT, "id": 1, "names": REGIONS, "annotator": 2, "annotation_id": 3}]),
    "doccano": lines({"id": 1, "text": TEXT, "label": TRIPLES, "Comments": []}),
    "old doccano": lines({"id": 1, "data": TEXT, "labels": TRIPLES}),
    "doccano relations": lines(
        {"text": TEXT, "entities": [{"start_offset": s, "end_offset": e, "label": t} for s, e, t in TRIPLES]}
    ),
    "pasted": "```json\n// checked\n" + lines({"text": TEXT, "spans": SPANS, "data": {"by": "x"}}) + "```\n",
    "spaCy list": json.dumps([[TEXT, {"entities": TRIPLES}]]),
    "Prodigy": lines({"text": TEXT, "spans": SPANS, "answer": "accept", "_view_id": "ner_manual"}),
    "PubTator": PUBTATOR,
    "WebAnno": WEBANNO,
    "CoNLL-U": "# sent_id = 1\n" + CONLLU,
    "CoNLL-U Plus": "# global.columns = FORM X:NE misc\nZoë\tB-PER\t_\nVenn\tE-PER\t_\nleft\t*\t_\n"
    "Brell\tS-LOC\tSpaceAfter=No\n.\tO\t_\n",
}


@pytest.mark.parametrize("name", EXPORTS)
@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_every_export_gives_the_same_record(cli, write, name, encoding, end):
    record = json.loads(cli("convert", write(EXPORTS[name].replace("\n", end).encode(encoding))).stdout)
    assert (record["text"], record["spans"]) == (TEXT, SPANS)


def test_label_studio_gives_only_submitted_work(write):
    tasks = [
        task({"result": RESULT, "completed_by": 1}, {"result": RESULT[:1], "completed_by": {"email": "t@x"}}),
        task({"result": [], "completed_by": 1}, text="Nobody here."),
        task({"result": [], "was_cancelled": True}, text="Skipped Orla."),
        task(predictions=[{"result": RESULT}], drafts=[{"result": RESULT}]),
        task({"result": []}, text="https://example.org/a.txt"),
        task({"result": [{"type": "labels", "value": {"start": "/p[1]", "end": "/p[1]", "labels": ["X"]}}]}),
    ]
    examples = spanmill.read(path := write(json.dumps(tasks)))
    assert examples.table["annotator"].to_pylist() == ["1", "t@x", "1"]
    assert list(map(len, examples.spans())) == [2, 1, 0] and len(examples.table["doc_id"].unique()) == 2
    left_out = [entry.line for entry in examples.ledger.entries() if entry.action == "left out"]
    assert left_out == [3, 4, 5, 6]
    assert spanmill.read(path, tag_column="predictions").table["line"].to_pylist() == [4]


def test_json_min_tells_no_entity_from_no_annotation(converted, write):
    records = [
        {"text": "Nobody here.", "id": 1, "annotator": 1, "annotation_id": 1},
        {"text": "Orla waits.", "id": 2, "annotator": "", "annotation_id": ""},
        {"text": "Tam waits.", "id": 3},
        {"text": TEXT, "id": 4, "label": REGIONS, "annotator": 1, "annotation_id": 2},
    ]
    assert converted(write(json.dumps(records))) == [[], BOTH]


def test_prodigy_answers(converted, write):
    manual = {"text": "Nobody here.", "_view_id": "ner_manual", "answer": "accept", "_session_id": "ana"}
    binary = [{"text": TEXT, "spans": [span | {"score": 0.5}], "answer": "accept"} for span in SPANS]
    wrong = binary[0] | {"spans": [{"start": 9, "end": 13, "label": "PER"}], "answer": "reject"}
    path = write([manual, manual | {"answer": "ignore"}, *binary, wrong])
    examples = spanmill.read(path)
    assert examples.table.select(["text", "annotator"]).to_pylist() == [
        {"text": "Nobody here.", "annotator": "ana"}
    ]
    assert (examples.ledger.read, examples.ledger.rejected) == (3, 3)
    assert converted(path) == converted(path, "--assume-complete") == [[], BOTH]
    with pytest.raises(SpanmillError, match=r"(?s)binary answer.*--assume-complete"):
        spanmill.read(write(binary))


def test_doccano_members_untouched_copies_are_no_examples(tmp_path):
    def member(*labels):
        return lines(*({"id": n, "text": t, "label": s} for n, (t, s) in enumerate(zip(texts, labels))))

    texts = [TEXT, "Zoë Venn came.", "Nobody here."]
    with zipfile.ZipFile(path := tmp_path / "export.zip", "w") as archive:
        archive.writestr("ana.jsonl", member(TRIPLES, [], []))
        archive.writestr("testuser.jsonl", member(TRIPLES[:1], TRIPLES[:1], []))
    examples = spanmill.read_corpus(path)["train"]
    rows = examples.table.to_pylist()
    assert [(row["annotator"], row["line"]) for row in rows] == [
        ("ana", 1),
        ("ana", 3),
        ("testuser", 1),
        ("testuser", 2),
    ]
    assert rows[0]["doc_id"] == rows[2]["doc_id"] and rows[0]["source"] == "export.zip/ana.jsonl"
    assert examples.ledger.counts("left out") == {"an untouched copy": 2}


def test_doccano_records_that_nobody_reached_are_no_examples(write):
    labels = [TRIPLES, [], TRIPLES, TRIPLES, *[[]] * 20]
    path = write([{"id": n, "text": f"{TEXT[:-1]} {n}", "label": spans} for n, spans in enumerate(labels)])
    assert (len(spanmill.read(path)), len(spanmill.read(path, assume_complete=True))) == (4, 24)


def test_brat_pairs_and_annotators_folders(converted, cli, write, tmp_path):
    text = "Zoë\r\nVenn takes vitamins A, D."
    spans = "T1\tPER 0 3;4 8\tZoë Venn\nT2\tDRUG 15 23;27 28\tvitamins D\nR1\ttakes Arg1:T1 Arg2:T2\n"
    for who in ("ana", "devon"):
        write(text, f"brat/{who}/evaluation.txt")
        path = write(spans, f"brat/{who}/evaluation.ann")
    write("Orla waits.", "brat/ana/new.txt")
    write("[entities]", "brat/annotation.conf")
    expected = [[("Zoë\r\nVenn", "PER"), ("vitamins A, D", "DRUG")]]
    assert converted(path) == converted(path.with_suffix(".txt")) == expected
    examples = spanmill.read(tmp_path / "brat")
    assert (
        examples.table["annotator"].to_pylist() == ["ana", "devon"]
        and len(examples.table["doc_id"].unique()) == 1
    )
    assert examples.ledger.counts("left out") == {"not annotated": 1}
    assert "part of the input" in cli("convert", path, "--out", path.with_suffix(".txt"), status=2).stderr


def test_webanno_parts_of_tokens_stacks_escapes_and_sentences(converted, write):
    path = write(
        "#FORMAT=WebAnno TSV 3.3\n#T_SP=webanno.custom.Name|kind\n\n\n#Text=🚀 a_b\n#Text=𝒳ex-Brell\n"
        "1-1\t0-2\t🚀\t*\t\n1-2\t3-6\ta\\_b\tA\\_B[1]|C\t\n1-3\t7-17\t𝒳ex-Brell\t_\t\n1-3.1\t7-11\t𝒳ex\tA\\_B[1]\t\n"
        "1-3.2\t12-17\tBrell\tLOC\t\n\n#Text=Tam\n2-1\t19-22\tTam\tPER\t\n"
    )
    assert converted(path) == [
        [("🚀", "ENTITY"), ("a_b\n𝒳ex", "A_B"), ("a_b", "C"), ("Brell", "LOC"), ("Tam", "PER")]
    ]
    assert len(spanmill.read(path)) == 2


def test_conllu_ranges_empty_nodes_and_unknown_tags(converted, write):
    french = conllu("1-2 du _", "1 de NER=O", "2 le NER=O", "2.1 est _", "3 Brell NER=S-creative-work")
    english = conllu("1-2 Tam's _", "1 Tam NER=S-PER", "2 's NER=O")
    path = write(french + english + conllu("1 Orla _"))
    assert spanmill.read(path).table["text"].to_pylist() == ["du Brell", "Tam's"]
    assert converted(path, "--assume-complete") == [[("Brell", "creative-work")], [("Tam", "PER")], []]


def test_docbin_unknown_tokens_and_span_groups(converted, tmp_path):
    import spacy
    from spacy.tokens import DocBin

    flat, unknown, grouped = (spacy.blank("en")(TEXT) for _ in range(3))
    flat.ents = [flat.char_span(*triple) for triple in TRIPLES]
    unknown.set_ents([unknown.char_span(*TRIPLES[0])], default="missing")
    grouped.spans["sc"] = [grouped.char_span(0, 8, "PER"), grouped.char_span(0, 3, "FIRST")]
    DocBin(docs=[flat, unknown, grouped]).to_disk(path := tmp_path / "a.spacy")
    assert spanmill.read(path).table["line"].to_pylist() == [1, 3]
    assert converted(path) == [BOTH, BOTH[:1], [("Zoë Venn", "PER"), ("Zoë", "FIRST")]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.ann", "T1\tX 0 1\ta\n", "Put a.txt beside it"),
        ("a.spacy", b"x\x9c\x00", "not a whole DocBin"),
        ("a.zip", b"PK", "cannot unpack"),
        ("a.xlsx", b"PK", "not a whole .xlsx"),
        ("a.json", EXPORTS["Label Studio"][:-2], "not valid JSON"),
        ("a.json", '[{"data": {"text": "Orla"}, "annotations": []}]', "a.json:1: not annotated"),
        ("a.txt", PUBTATOR + "8\t0\t1\tZ\tPER\n", "a.txt:7: expected the abstract of 7"),
        ("a.tsv", WEBANNO.replace("ner.NamedEntity", "Other"), "which layer.*Other.value"),
        ("a.tsv", WEBANNO.replace("\tleft", "\twent"), "a.tsv:9: the token 'went'"),
        ("a.conllu", conllu("1 Zoë _"), "no column or key of MISC"),
        ("a.conllu", CONLLU + "1\tZoë\n", "a.conllu:7: expected 10 columns"),
    ],
)
def test_faults_name_their_cause(write, name, content, message):
    with pytest.raises(SpanmillError, match=message):
        spanmill.read(write(content, name))


def test_pubtator_notes_a_repeated_document_but_no_padding_of_stated_words(write):
    examples = spanmill.read(write(PUBTATOR.replace("Venn\tPER", "Venn  \tPER") * 2))
    assert (examples.ledger.kept, len(examples.table["doc_id"].unique())) == (4, 1)
    assert [entry.line for entry in examples.ledger.entries() if "repeated" in entry.reason] == [7]
