import re

import pytest

import spanmill
from spanmill import Span, SpanmillError

CLEAN = "Zoë\tB-PER\nVenn\tI-PER\nleft\tO\n\nIn\tO\nBrell\tB-LOC\n\n"
TOKENS = [["Zoë", "Venn", "left"], ["In", "Brell"]]
SPANS = [(Span(0, 2, "PER"),), (Span(1, 2, "LOC"),)]


def lines(template):
    """CLEAN in another layout."""
    rows = [line.split("\t") for line in CLEAN.split("\n")]
    return "\n".join(template.format(*row, n=n) if row[0] else "" for n, row in enumerate(rows))


SAME = {
    "clean": CLEAN,
    "no final newline": CLEAN.rstrip(),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "tab as the break": CLEAN.replace("\n\n", "\n\t\n"),
    "extra blank lines": "\n" + CLEAN.replace("\n\n", "\n\n\n"),
    "tabs and spaces mixed": CLEAN.replace("\t", "  ", 2),
    "heading": "Token\tTag\n" + CLEAN,
    "title and heading": "Our labels, May\n\nWORD NER\n" + lines("{0} {1}"),
    "commas": lines("{0},{1}"),
    "bars": lines("{1}|{0}"),
    "tag first": lines("{1}\t{0}"),
    "numbered": lines("{n}\t{0}\t{1}\t"),
    "chunk column": lines("{0} NNP B-NP {1}"),
    "filler columns": "# id 7\tdomain=en\n" + lines("{0} _ _ {1}"),
    "language prefix": lines("en:{0}\t{1}"),
    "suffixes": re.sub(r"([BI])-(\w+)", r"\2-\1", CLEAN),
    "IO": CLEAN.replace("B-", "I-"),
    "bare types": CLEAN.replace("B-", "").replace("I-", ""),
    "BILOU": CLEAN.replace("I-", "L-").replace("B-LOC", "U-LOC"),
    "CoNLL-2012": "#begin document (d); part 000\n"
    + lines("d 0 {n} {0} NN * - - - - {1} -")
    .replace("B-PER", "(PER*")
    .replace("I-PER", "*)")
    .replace("B-LOC", "(LOC)")
    .replace(" O ", " * ")
    + "#end document\n",
}


@pytest.mark.parametrize("name", SAME)
def test_layouts_and_encodings_give_the_same_data(write, name):
    examples = spanmill.read(write(SAME[name]))
    assert (examples.table["tokens"].to_pylist(), examples.spans()) == (TOKENS, SPANS)
    assert examples.table["tags"].to_pylist() == [["B-PER", "I-PER", "O"], ["O", "B-LOC"]]
    assert examples.ledger.summary() == []


@pytest.mark.parametrize(
    ("content", "tokens", "spans"),
    [
        ("#Brellfest\tB-EVT\n#\tO\nrocks\tO\n", ["#Brellfest", "#", "rocks"], [(0, 1, "EVT")]),
        ("#Brellfest\tB-EVT\n", ["#Brellfest"], [(0, 1, "EVT")]),
        ("-DOCSTART- O\nOrla B-PER\n", ["Orla"], [(0, 1, "PER")]),
        ("Orla I-PER\nTam B-PER\nQuill I-PER\n", ["Orla", "Tam", "Quill"], [(0, 1, "PER"), (1, 3, "PER")]),
        ("12\u00a0500\tB-MONEY\n", ["12\u00a0500"], [(0, 1, "MONEY")]),
        ("New Brell\tB-LOC\nis\tO\nbig\tO\n", ["New Brell", "is", "big"], [(0, 1, "LOC")]),
        ("a\u2028b O\nNA B-X\nnull O\n007 O\n", ["a\u2028b", "NA", "null", "007"], [(1, 2, "X")]),
        ("I O\nO B-X\n", ["I", "O"], [(1, 2, "X")]),
        ("I O\n", ["I"], []),
        ("7 NN B-X\n", ["7"], [(0, 1, "X")]),
        ('{ O\n" O\nx B\ny I\n', ["{", '"', "x", "y"], [(2, 4, "ENTITY")]),
        (
            "Bank B-ORG O\nof I-ORG O\nBrell I-ORG B-LOC\n",
            ["Bank", "of", "Brell"],
            [(0, 3, "ORG"), (2, 3, "LOC")],
        ),
    ],
)
def test_awkward_tokens_and_tags(write, content, tokens, spans):
    examples = spanmill.read(write(content))
    assert examples.table["tokens"].to_pylist() == [tokens]
    assert examples.spans() == [tuple(Span(*span) for span in spans)]


def test_documents_and_lines_are_kept(write):
    table = spanmill.read(write("-DOCSTART- O\n\na O\n\nb O\n###MEDLINE:12\n\nc B-X\n")).table
    first, second, third = table["doc_id"].to_pylist()
    assert first == second != third == "MEDLINE:12"
    assert table["line"].to_pylist() == [3, 5, 8]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a O\nb\nc B-X\n", "data.txt:2: expected 2 columns, found 1"),
        ("a O\n#tag\nc B-X\n", "data.txt:2: expected 2 columns"),
        ("a O\nb 0\nc B-X\n", "data.txt:2: '0' is not a tag"),
        ("a B-X B-X\nb O O\n", "columns 2 and 3 all hold entity tags"),
        ("just some\nwords here\n", "no column holds entity tags"),
        ("", "holds no tokens"),
        (b"\x1f\x8b\x00\x00", "not a text file"),
        ("#begin document (d)\nd 0 0 a NN * - - - - (X* -\n", "data.txt:2: this mention is never closed"),
    ],
)
def test_faults_name_their_place(write, content, message):
    with pytest.raises(SpanmillError, match=message):
        spanmill.read(write(content))


def test_the_tag_column_can_be_chosen(write):
    assert spanmill.read(write("a B-X B-Y\n"), tag_column=2).spans() == [(Span(0, 1, "X"),)]
