"""CSV and Excel token tables."""

import csv
import io
import re
from datetime import date

import openpyxl
import pyarrow.compute as pc
import pytest

import spanmill
from spanmill import Span, SpanmillError

TOKENS = [["Zoë", ",", "NA", '"'], ["007", "null", ";"]]
SPANS = [(Span(0, 1, "PER"),), (Span(0, 2, "CODE"),)]
TAGS = [["B-PER", "O", "O", "O"], ["B-CODE", "I-CODE", "O"]]
ROWS = [[str(n), word, tag] for n, pairs in enumerate(zip(TOKENS, TAGS), 1) for word, tag in zip(*pairs)]
HEADER = ["sentence_id", "word", "tag"]
FIRST_ONLY = [[f"Sentence: {n}" * (i in (0, 4)), word, "NN", tag] for i, (n, word, tag) in enumerate(ROWS)]
TABLES = {
    "clean": [HEADER, *ROWS],
    "first row only": [["Sentence #", "Word", "POS", "Tag"], *FIRST_ONLY],
    "upper case": [[name.upper() for name in HEADER], *ROWS],
    "title": [["Our labels, May"], [], HEADER, *ROWS],
    "empty rows": [HEADER, *ROWS[:2], [], ["", "", ""], *ROWS[2:], []],
    "reordered": [row[::-1] for row in [HEADER, *ROWS]],
    "empty first column": [["", *row] for row in [HEADER, *ROWS]],
    "pandas index": [["", *HEADER], *([str(i), *row] for i, row in enumerate(ROWS))],
    "other names": [["Satz", "Wort", "Klasse"], *ROWS],
    "parted by empty rows": [row[1:] for row in [HEADER, *ROWS[:4], [], *ROWS[4:]]],
    "header twice": [HEADER, *ROWS[:4], HEADER, *ROWS[4:]],
    "O left empty": [HEADER, *([*row[:2], row[2].removeprefix("O")] for row in ROWS)],
}


def as_csv(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


def content(path):
    examples = spanmill.read(path)
    return examples.table["tokens"].to_pylist(), examples.spans()


@pytest.mark.parametrize("name", TABLES)
def test_layouts_give_the_same_data(write, tmp_path, name):
    for delimiter, encoding in zip(",;\t|", ("utf-8-sig", "cp1252", "utf-16", "utf-8")):
        assert content(write(as_csv(TABLES[name], delimiter=delimiter).encode(encoding))) == (TOKENS, SPANS)
    assert content(write(as_csv(TABLES[name], quoting=csv.QUOTE_ALL))) == (TOKENS, SPANS)
    workbook(tmp_path / "a.xlsx", Notes=[["Read me", "first"]], Data=TABLES[name])
    assert content(tmp_path / "a.xlsx") == (TOKENS, SPANS)


@pytest.mark.parametrize(
    "text",
    [
        as_csv(ROWS),
        "".join("\t".join(row) + "\n" for row in ROWS),
        as_csv([row[1:] for row in [*ROWS[:4], [], *ROWS[4:]]], delimiter=";"),
        "".join("\t".join(row) + "\n" for row in [HEADER, *ROWS]),
        as_csv(TABLES["parted by empty rows"], lineterminator="\r\r\n"),
    ],
)
def test_no_header_no_quoting_and_doubled_line_ends(write, text):
    assert content(write(text)) == (TOKENS, SPANS)


def test_an_excel_cell_is_what_it_shows_or_costs_its_sentence(tmp_path):
    cells = [7, 7, True, 0.125, 1234.5, "#N/A", 1.5]
    rows = [HEADER, *([1, cell, "B-X"] for cell in cells), [2, date(2020, 3, 1), "B-X"], [2, "came", "O"]]
    book = workbook(path := tmp_path / "a.xlsx", Data=rows)
    for cell, form in {"B3": "000", "B5": "0.0%", "B6": "#,##0.00"}.items():
        book["Data"][cell].number_format = form
    book.save(path)
    assert content(path)[0] == [["7", "007", "TRUE", "12.5%", "1,234.50", "#N/A", "1.5"]]
    (entry,) = [entry for entry in spanmill.read(path).ledger.entries() if entry.action == "left out"]
    assert (entry.source, entry.line, "a date" in entry.reason) == ("a.xlsx[Data]", 9, True)


@pytest.mark.parametrize(
    ("value", "form", "shown"),
    [
        (5, '"$"#,##0_);[Red]\\("$"#,##0\\)', "$5"),
        (-5, "$#,##0", "-$5"),
        (1234.5, '#,##0.00\\ "€"', "1,234.50 €"),
        (5, "[$£-809]#,##0", "£5"),
        (5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$5.00"),
        (1e6, "0.00E+00", "1.00E+06"),
    ],
)
def test_money_and_powers_are_read_as_shown(tmp_path, value, form, shown):
    book = workbook(path := tmp_path / "a.xlsx", Data=[HEADER, [1, value, "B-X"]])
    book["Data"]["B2"].number_format = form
    book.save(path)
    assert content(path)[0] == [[shown]]


def test_the_ledger_names_the_cell_that_cost_a_sentence(tmp_path):
    rows = [[2, "is", "O"], [2, "#NAME?", "O"], [3, "is", "O"], [3, "it", ""], [4, "#REF!", ""], [5, "", "O"]]
    workbook(path := tmp_path / "a.xlsx", Data=[HEADER, ROWS[0], *rows])
    ledger = spanmill.read(path).ledger
    cells = [(4, 2), (6, 3), (7, 2), (8, 2)]
    assert [(e.line, e.detail) for e in ledger.entries()] == [(r, f"row {r}, column {c}") for r, c in cells]
    assert ledger.summary()[1].endswith("2 (first at a.xlsx[Data]:4)")


@pytest.mark.parametrize(
    "legend",
    [
        [["Tag", "Meaning"], ["B-PER", "Person"], ["O", "Outside"]],
        [["PER", "the name of a person"], ["O", "any other word"]],
        [["Label", "Count"], ["B-PER", 1], ["B-CODE", 1], ["O", 4]],
    ],
)
def test_a_legend_is_no_data(tmp_path, legend):
    workbook(path := tmp_path / "a.xlsx", Legend=legend, Data=ROWS)
    assert content(path) == (TOKENS, SPANS)
    assert [entry.source for entry in spanmill.read(path).ledger.entries()] == ["a.xlsx[Legend]"]


def test_a_header_in_unknown_words_is_noted(write):
    (entry,) = spanmill.read(write(as_csv(TABLES["other names"]))).ledger.entries()
    assert (entry.line, entry.reason) == (1, "a row without tags is read as the header")


def test_sheets_may_be_splits(tmp_path):
    workbook(tmp_path / "a.xlsx", Train=[HEADER, *ROWS], Test=[HEADER, *ROWS[:4]])
    assert {k: len(v) for k, v in spanmill.read_corpus(tmp_path / "a.xlsx").items()} == {
        "train": 2,
        "test": 1,
    }


def test_a_sentence_that_is_not_labelled_yet_is_no_example(write):
    path = write(as_csv([HEADER, *ROWS, ["3", "Orla", ""]]))
    assert content(path) == (TOKENS, SPANS) and len(spanmill.read(path, assume_complete=True)) == 3


@pytest.mark.parametrize("form", ["in blocks", "by turns", "sheets", "files"])
def test_annotators_copies_share_a_document(write, tmp_path, form):
    rows = [[*row, who] for row in ROWS for who in ("ana", "tam")]
    if form == "sheets":
        workbook(path := tmp_path / "a.xlsx", ana=[HEADER, *ROWS], tam=[HEADER, *ROWS])
    elif form == "files":
        (path,) = {write(as_csv([HEADER, *ROWS]), f"work/{who}.csv").parent for who in ("ana", "tam")}
    else:
        path = write(
            as_csv([[*HEADER, "annotator"], *(rows if form == "by turns" else rows[::2] + rows[1::2])])
        )
    examples = spanmill.read(path)
    examples = examples.take(pc.sort_indices(examples.table["annotator"]))
    ids = examples.table["doc_id"].to_pylist()
    assert examples.table["annotator"].to_pylist() == ["ana", "ana", "tam", "tam"]
    assert (examples.table["tokens"].to_pylist(), examples.spans()) == (TOKENS * 2, SPANS * 2)
    assert ids[:2] == ids[2:] and ids[0] != ids[1]


def test_spaces_around_a_type_are_no_part_of_it(write):
    assert content(write("word,tag\nNew,B- LOC\nBrell,I-LOC\n"))[1] == [(Span(0, 2, "LOC"),)]


@pytest.mark.parametrize(
    ("usual", "slip", "message"),
    [
        *(("PER", slip, "is not a tag") for slip in ("0", "-", "_", "None", "N/A")),
        ("B-PER", "B-LOC?", "is not a tag"),
        *(("B-PER", slip, "holds several tags") for slip in ("B-LOC/B-ORG", "B-PER I-PER O", "B-LOC O")),
        *(("B-PER", slip, "differs from the type 'PER'") for slip in ("i-per", "B-PER.")),
    ],
)
def test_a_slip_does_not_become_a_type(write, usual, slip, message):
    lists = [{"tokens": ["Zoë", "Tam"], "tags": [usual] * 2}] * 2 + [{"tokens": ["it"], "tags": [slip]}]
    for path, column in (
        (write(f"word,tag\nZoë,{usual}\nit,{slip}\nTam,{usual}\n"), 2),
        (write(lists, "lists"), "tags"),
    ):
        with pytest.raises(SpanmillError, match=f":3: '{re.escape(slip)}' {message}"):
            spanmill.read(path, tag_column=column)


def test_gold_and_predicted_columns_have_names(write):
    path = write("token,gold,prediction\nOrla,B-PER,B-PER\nmet,O,O\nTam,B-PER,O\n\nVenn,,B-PER\n")
    assert (spanmill.score(path).micro.recall, spanmill.score(path).micro.precision) == (50, 100)
    assert len(spanmill.read(path, tag_column="Prediction")) == 2
    moved = write("pred,true,token,remarks\nB-PER,B-PER,Orla,\nO,O,met,sure\nO,B-PER,Tam,\n", "moved.csv")
    assert spanmill.score(moved).micro == spanmill.score(path).micro


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sentence,word,tag\n1,Zoë,B-PER\n1,,,O\n1,left,O\n", ":3: this row has more cells"),
        ('sentence,word,tag\n1,Zoë,B-PER\n1,",O\n1,no,O\n1,",O\n', ":3: .* several lines"),
        ("sentence,word,tag\n1,Zoë,B-PER\n1,left,0\n" + "1,us,O\n" * 9, ":3: '0' is not a tag"),
        ("sentence,word,tag\n1,Zoë,B-PER\n2,Tam,B-PER\n1,left,O\n2,came,O\n", "rows are mixed"),
        ("word,tag\n" + "Zoë,B-PER\nleft,O\n" * 1001, ":2: a sentence of 2,002 tokens"),
        ("text,label\nZoë left us,positive\nTam left us,negative\n", "no column holds entity tags"),
        ("text,labels\nZoë left us,B-PER O O\n", "no column holds entity tags"),
        ("word,tag\n", "no column holds"),
    ],
    ids=range(8),
)
def test_faults_name_their_cause(write, text, message):
    with pytest.raises(SpanmillError, match=message):
        spanmill.read(write(text))
