import csv
import io
import json
import re
import unicodedata
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from spanmill import SpanmillError
from spanmill.archive.tables import DOCUMENTS, ENTITIES
from spanmill.archive.views import display
from spanmill.archive.views.document import Document, Mark, load_document
from spanmill.archive.views.layout import Close, Open, lay_out
from spanmill.archive.views.search import DocumentCount, Found, Mention, find
from spanmill.cli import main

STEERING = "\x1b[2J\x9b\u202e\u2066\x07"


def document(source, text, *spans, **columns):
    """Each span is its first occurrence's text, a label and a score."""
    row = {"doc_id": f"id-{Path(source).stem}", "source": source, "status": "tagged", "text": text} | columns
    entities = []
    for words, label, score in spans:
        start = text.index(words)
        page = sum(at <= start for at in columns.get("page_starts", [])) or None
        entities.append(
            {"entity_id": f"{row['doc_id']}-{start}", "doc_id": row["doc_id"], "source": source, "page": page}
            | {"start": start, "end": start + len(words), "text": words, "label": label, "score": score}
        )
    return row, entities


def write_archive(folder, *shards):
    for table in ("documents", "entities"):
        (folder / table).mkdir(parents=True)
    (folder / "archive.json").write_text('{"format_version": 1}')
    for number, shard in enumerate(shards):
        entities = [entity for _, own in shard for entity in own]
        pq.write_table(pa.Table.from_pylist(entities, ENTITIES), folder / f"entities/{number}.parquet")
        rows = [row for row, _ in shard]
        pq.write_table(pa.Table.from_pylist(rows, DOCUMENTS), folder / f"documents/{number}.parquet")
    return folder


def run(*arguments, exit_code=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result


def read_csv(data):
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


@pytest.fixture
def archive(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    report = document(
        "/in/report.pdf",
        "😀 Orla\nVenn spoke.\fVENN Ltd left Vennersby.",
        *[("Orla\nVenn", "PER", 0.9), ("VENN Ltd", "ORG", 0.5), ("Vennersby", "LOC", 1.0)],
        page_starts=[0, 19],
    )
    folder = write_archive(
        tmp_path / "out [1]*" / "label=x",
        [
            document(f"{tmp_path}/a.txt", "Old Venn.", ("Venn", "PER", 1.0), doc_id="old"),
            document("/in/scan.pdf", "Venn", ("Venn", "PER", 1.0), doc_id="older"),
            report,
        ],
        [document("/in/scan.pdf", None, status="failed", reason="encrypted")],
        [
            document(f"{tmp_path}/a.txt", "Ask Venn.", ("Venn", "PER", None)),
            document("/in/mail.zip!/3!/a.txt", "Nothing.", doc_id="member"),
            document("/in/data.txt", "Nothing."),
        ],
    )
    (folder / "entities/9.parquet").write_bytes((folder / "entities/0.parquet").read_bytes())  # uncommitted
    return folder


def test_find_counts_current_mentions_by_document(archive, tmp_path):
    first = DocumentCount("id-report", "/in/report.pdf", 2, ["Orla Venn", "VENN Ltd"], ["PER", "ORG"], [1, 2])
    second = DocumentCount("id-a", f"{tmp_path}/a.txt", 1, ["Venn"], ["PER"], [])
    assert find("venn", archive) == Found(3, 2, [first, second])
    mention = Mention("id-report-2", "id-report", "/in/report.pdf", 1, 2, 11, "Orla\nVenn", "PER", 0.9)
    assert find("venn", str(archive), limit=1, mentions=True) == Found(3, 2, [first], [mention])


@pytest.mark.parametrize(
    ("options", "texts"),
    [
        ("--label org", ["VENN Ltd"]),
        ("--label ORG --label PER --limit 2", ["Orla\nVenn", "VENN Ltd"]),
        ("--min-score 0.9", ["Orla\nVenn"]),
        ("--exact", ["Venn"]),
        ("--label LOC", []),
    ],
)
def test_find_filters(archive, options, texts):
    found = json.loads(run("find", "venn", archive, "--mentions", "--json", *options.split()).stdout)
    assert [mention["text"] for mention in found["mentions"]] == texts


@pytest.mark.parametrize(
    ("name", "text", "matches"),
    [
        (" orla  venn ", "Orla\r\n\u00a0Venn", True),
        ("venn", "Brell-Venn's", True),
        ("venn", "Vennersby", False),
        ("ZOË", unicodedata.normalize("NFD", "Zoë"), True),
        (unicodedata.normalize("NFD", "zoë"), "Zoë", True),
        ("zoe", unicodedata.normalize("NFD", "Zoë"), False),
        ("서울", unicodedata.normalize("NFD", "서울"), True),
        ("STRASSE", "Straße", True),
        ("straße", "STRASSE", True),
        ("c++ (uk)", "The C++ (UK) Group", True),
        ("v.nn", "Venn", False),
        ("[\\", "Venn", False),
        ("\udcff", "Venn", False),
        ("é" * 1000, "Venn", False),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_what_a_name_matches(tmp_path, name, text, matches):
    write_archive(tmp_path, [document("a", text, (text, "X", 1.0))])
    assert find(name, tmp_path).total_mentions == matches


def test_find_prints_a_table_and_notes_what_it_left_out(archive):
    result = run("find", "venn", archive, "--limit", 1)
    assert result.stdout.splitlines() == [
        "source          text                 label     pages  mentions",
        "/in/report.pdf  Orla Venn, VENN Ltd  PER, ORG  1, 2          2",
        "",
        "3 mentions in 2 documents",
    ]
    assert "--limit 0" in result.stderr
    assert run("find", "venn", archive, "--mentions").stdout.splitlines()[3].split()[-2:] == ["4", "8"]
    assert "no score: 1" in run("find", "venn", archive, "--min-score", 0.1).stderr
    assert "Did you mean 'PER'?" in run("find", "venn", archive, "--label", "PERSON").stderr


@pytest.mark.parametrize(
    ("wanted", "doc_id"),
    [
        ("/in/report.pdf", "id-report"),
        ("id-report", "id-report"),
        ("port.pdf", "id-report"),
        ("a.txt", "id-a"),
        ("./sub/../a.txt", "id-a"),
        ("old", "id-a"),
        ("3!/a.txt", "member"),
    ],
)
def test_ways_to_name_a_document(archive, wanted, doc_id):
    assert load_document(wanted, archive).doc_id == doc_id


@pytest.mark.parametrize(
    ("wanted", "candidates"),
    [
        (".pdf", ["/in/report.pdf", "/in/scan.pdf"]),
        ("mail.zip", ["/in/mail.zip!/3!/a.txt"]),
        ("reprot.pdf", ["/in/report.pdf"]),
    ],
)
def test_an_unclear_source_gets_candidates(archive, wanted, candidates):
    with pytest.raises(SpanmillError) as error:
        load_document(wanted, archive)
    assert str(error.value).split("\n  ")[1:] == candidates


def test_show_in_a_terminal(archive):
    plain = run("show", "report.pdf", archive).stdout
    assert plain == (
        "/in/report.pdf\ntagged, LOC 1, ORG 1, PER 1\n\n--- page 1 ---\n😀 [Orla\nVenn|PER] spoke.\n"
        "--- page 2 ---\n[VENN Ltd|ORG] left [Vennersby|LOC].\n"
    )
    coloured = "".join(display.terminal(load_document("report.pdf", archive), colour=True))
    assert "\x1b[1;32m[Vennersby|LOC]\x1b[0m" in coloured and re.sub("\x1b.*?m", "", coloured) == plain
    assert run("show", "scan.pdf", archive).stdout == "/in/scan.pdf\nfailed: encrypted\n"


def test_nested_and_overlapping_entities_are_all_labelled(tmp_path):
    spans = [("New", "A", None), ("New York", "B", None), ("York Times", "C", None)]
    write_archive(tmp_path, [document("a", "New York Times", *spans)])
    assert run("show", "a", tmp_path).stdout.splitlines()[-1] == "[[New|A] [York…|C]|B][… Times|C]"


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(1, 10))), st.lists(st.integers(0, 10)))
def test_layout_nests_well_and_covers_each_entity(pairs, pages):
    text = "0123456789"
    marks = [Mark(start, end, str(i), None) for i, (start, end) in enumerate(pairs) if start < end]
    opened, covered, seen = [], dict.fromkeys(marks, ""), ""
    for piece in lay_out(Document("id", "a", "tagged", None, text, sorted(pages), marks)):
        if isinstance(piece, Open):
            opened.append(piece.mark)
        elif isinstance(piece, Close):
            assert opened.pop() == piece.mark
        elif isinstance(piece, str):
            seen += piece
            covered |= {mark: covered[mark] + piece for mark in opened}
    assert (seen, opened) == (text, [])
    assert covered == {mark: text[mark.start : mark.end] for mark in marks}


def test_show_as_a_page(archive):
    run("show", "report.pdf", archive, "--html", "page.html")
    assert Path("page.html").read_bytes() == run("show", "report.pdf", archive, "--html").stdout_bytes
    page = BeautifulSoup(Path("page.html").read_bytes(), "html.parser")
    assert [item.text for item in page.select("li")] == ["LOC 1", "ORG 1", "PER 1"]
    assert [item.text for item in page.select(".page")] == ["page 1", "page 2"]
    mark = page.select_one("main mark")
    assert (list(mark.strings), mark["title"]) == (["Orla\nVenn", "PER"], "PER, score 0.90, 2:11")
    assert "failed: encrypted" in run("show", "scan.pdf", archive, "--html").stdout


def test_foreign_text_stays_text(tmp_path):
    bad = f'Venn "><script src=x>{STEERING}'
    shard = [document(f"{bad}.{n}", bad, (bad, bad, 1.0), reason=bad, doc_id=f"id{n}") for n in (1, 11)]
    write_archive(tmp_path, shard)
    commands = ["find venn", "find venn --mentions", "find venn --json", "find venn --label x", "show id1"]
    commands += ["export", "export --to csv", "export --table documents", "export --table documents --to csv"]
    outputs = [run(*command.split(), tmp_path).output for command in commands]
    outputs += [run("show", wanted, tmp_path, exit_code=1).output for wanted in ("1", STEERING)]
    outputs += [run("find", "venn", tmp_path / STEERING, exit_code=1).output]
    outputs += [html := run("show", "id1", tmp_path, "--html").stdout]
    assert not set("".join(outputs)) & set("\x1b\x9b\u202e\u2066\x07")
    page = BeautifulSoup(html, "html.parser")
    assert not page.select("script, [src], [href]")
    assert page.main.mark.contents[0] == r'Venn "><script src=x>\x1b[2J\x9b\u202e\u2066\x07'
    assert json.loads(run("export", tmp_path).stdout.splitlines()[0])["text"] == bad


def test_export_json_lines(archive):
    entities = [json.loads(line) for line in run("export", archive, "--to", "jsonl").stdout.splitlines()]
    assert [e["score"] for e in entities] == [0.9, 0.5, 1.0, None] and list(entities[0]) == ENTITIES.names
    run("export", archive, "--table", "documents", "--out", "d.jsonl")
    rows = [json.loads(line) for line in Path("d.jsonl").read_bytes().splitlines()]
    assert [row["doc_id"] for row in rows] == ["id-report", "id-scan", "id-a", "member", "id-data"]
    assert (rows[1]["text"], rows[1]["spans"]) == (None, [])
    spans = [(row["text"][s["start"] : s["end"]], s["label"]) for row in rows for s in row["spans"]]
    assert spans == [(e["text"], e["label"]) for e in entities]


def test_csv_defuses_formulas(tmp_path):
    formulas, plain = ["=1+1", "+1", "-1", "@A1", " \n=1", "\tx", "＝1"], ['Zoë, "Z"\r\nVenn', "a=b"]
    write_archive(tmp_path, [document(f"={i}", t, (t, "@", 0.9)) for i, t in enumerate(formulas + plain)])
    rows = read_csv(run("export", tmp_path, "--to", "csv").stdout_bytes)
    assert [row["text"] for row in rows] == [f"'{formula}" for formula in formulas] + plain
    assert [rows[0][key] for key in ("source", "label", "score", "page")] == ["'=0", "'@", "0.9", ""]


def test_csv_says_which_texts_it_cut(tmp_path):
    texts = ["a" * 32_767, "a" * 32_768, "😀" * 20_000, None]
    folder = write_archive(tmp_path / "out", [document(str(i), text) for i, text in enumerate(texts)])
    assert "cell: 2." in run("export", folder, "--table", "documents", "--out", tmp_path / "d.csv").stderr
    rows = read_csv((tmp_path / "d.csv").read_bytes())
    cut = [(len(row["text"]), row["text_cut"]) for row in rows]
    assert cut == [(32_767, "false"), (32_767, "true"), (16_383, "true"), (0, "false")]


@pytest.mark.parametrize("target", ["archive.json", "entities/0.parquet", "documents/new.parquet", "."])
def test_output_never_changes_the_archive(archive, target):
    before = {path: path.read_bytes() for path in archive.rglob("*.*")}
    Path("link").symlink_to(archive)
    run("export", archive, "--out", Path("link", target), exit_code=1)
    run("show", "a.txt", archive, "--html", archive / target, exit_code=1)
    assert {path: path.read_bytes() for path in archive.rglob("*.*")} == before


def test_a_page_never_replaces_its_document(archive):
    assert "the document itself" in run("show", "a.txt", archive, "--html", "a.txt", exit_code=1).stderr


def test_an_archive_without_shards(tmp_path):
    write_archive(tmp_path)
    assert run("find", "venn", tmp_path).stdout == "0 mentions in 0 documents\n"
    assert run("export", tmp_path).stdout == ""
    assert read_csv(run("export", tmp_path, "--to", "csv").stdout_bytes) == []
    assert "no documents yet" in run("show", "a", tmp_path, exit_code=1).stderr


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"not Parquet at all")])
@pytest.mark.parametrize("command", ["find venn", "show a.txt", "export --out kept.csv"])
def test_a_damaged_shard_is_named(archive, command, damage):
    damage(archive / "entities/2.parquet")
    Path("kept.csv").write_text("earlier")
    assert "entities/2.parquet: cannot be read" in run(*command.split(), archive, exit_code=1).stderr
    assert Path("kept.csv").read_text() == "earlier"


def test_bad_arguments(archive, tmp_path):
    assert "empty" in run("find", " ", archive, exit_code=1).stderr
    assert "from 0 to 1" in run("find", "venn", archive, "--min-score", 90, exit_code=1).stderr
    result = run("export", tmp_path, "--to", "csv", exit_code=1)
    assert "no tagged documents here" in result.stderr and result.stdout == ""
