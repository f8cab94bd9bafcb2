import json

import openpyxl
import pytest
from click.testing import CliRunner

from spanmill.cli.compare import command
from spanmill.errors import SpanmillError
from spanmill.stats.table import read_table

CLEAN = "corpus,crf,bert\ncafé,80.5,90.25\nfin,,70\n"
SAVED = {
    "clean": CLEAN.encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows": CLEAN.replace("\n", "\r\n").encode("windows-1252"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ",").encode(),
    "quoted decimal commas": 'corpus,crf,bert\ncafé,"80,5","90,25"\nfin,NA,70\n'.encode(),
    "percent signs": "corpus, crf, bert\ncafé, 80.5%, 90.25 %\nfin, -, 70%\n".encode(),
    "title and empty rows": ("Table 5, macro-F1\n,,\n" + CLEAN.replace("\n", "\n\n") + ",,\n").encode(),
    "empty columns": ",,crf,bert,\n,café,80.5,90.25,\n,fin,n/a,70,\n".encode(),
    "corpus last, and remarks": "crf,Notes,bert,corpus\n80.5,rerun,90.25,café\n,,70,fin\n".encode(),
    "pandas index": ",corpus,crf,bert\n0,café,80.5,90.25\n1,fin,,70\n".encode(),
    "comments": f"```csv\n# a, b, c, d\n{CLEAN}```\n".encode(),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table.csv"


@pytest.mark.parametrize("form", SAVED)
def test_every_way_of_saving_reads_alike(form, path):
    path.write_bytes(SAVED[form])
    assert read_table(path) == {"café": {"crf": 80.5, "bert": 90.25}, "fin": {"crf": None, "bert": 70}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "found no columns"),
        ("corpus,a,b\n", "holds no scores"),
        ("x,1,2\ny,3,4\n", ":1: expected the names of systems"),
        ("corpus,a,b\nx,1,2\nx,2,3\n", ":3: .*already has a row.*average the seeds first"),
        ("corpus,seed,a\nx,1,2\n", ":1: .*average the seeds first"),
        ("corpus,a,a\nx,1,2\n", ":1: two columns are named 'a'"),
        ("a,b,c\n1.5,2,3\n2.5,3,4\n", ":1: the column 'a' holds scores"),
        ("corpus,a,b\nx,1,2\nAverage,1,2\n", ":3: 'Average' sums up"),
        ("corpus,a,b,Avg.\nx,1,2,1.5\n", ":1: 'Avg.' sums up"),
        ("corpus,a,b\nx,1 ± 2,2\n", ":2: '1 ± 2' in the column 'a' is not a number"),
        ("corpus,a,b\nx,80,5,90,5\n", ":2: expected 2 scores, found 4"),
        ("corpus,a,b\nx,1,2\n,3,4\n", ":3: the row has no corpus name"),
        ("corpus;a;b\nx;1,234;2.5\n", ":2: the comma in '1,234' is ambiguous"),
        ("corpus,a,b\nx,85%,0.9\n", ":2: '0.9' stands among percentages"),
        ("corpus,sentences,a\nx,90,80\n", ":1: the column 'sentences' holds counts"),
        ("corpus,Sätze,a\nx,3400,80\ny,940,70\n", ":1: the column 'Sätze' holds counts"),
        ("corpus,a,b\nx,84.1,0.88\ny,21.5,1\n", ":1: 'b' is scored from 0 to 1, and 'a' from 0 to 100"),
    ],
)
def test_a_bad_table_is_explained(text, message, path):
    path.write_text(text, encoding="utf-8")
    with pytest.raises(SpanmillError, match=f"table.csv.*{message}"):
        read_table(path)


def test_a_system_may_fail_everywhere(path):
    path.write_text("corpus,a,b,c\nx,84.1%,0,0.5%\n")
    assert read_table(path) == {"x": {"a": 84.1, "b": 0, "c": 0.5}}


def test_a_workbook_with_one_sheet_is_read(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "table.xlsx"
    for row in (["Results"], ["corpus", "crf", "bert"], ["news", 80.5, 90], ["fin", 70]):
        book.active.append(row)
    book.save(path)
    assert read_table(path) == {"news": {"crf": 80.5, "bert": 90}, "fin": {"crf": 70, "bert": None}}
    book.copy_worksheet(book.active)
    book.save(path)
    with pytest.raises(SpanmillError, match="2 filled sheets"):
        read_table(path)


def test_a_missing_file_is_explained(path):
    with pytest.raises(SpanmillError, match="cannot be read"):
        read_table(path)


def run(path, n_corpora, *options):
    path.write_text("corpus,A,B,C\n" + "".join(f"c{index},3,2,1\n" for index in range(n_corpora)))
    return CliRunner().invoke(command, [str(path), *options], catch_exceptions=False).stdout


def test_the_command_prints_json(path):
    result = json.loads(run(path, 10, "--json", "--alpha", "0.1", "--missing", "zero"))
    assert result["friedman"]["statistic"] == pytest.approx(20)
    assert result["critical_difference"] == pytest.approx(0.918, abs=5e-4)
    assert result["mean_ranks"] == {"A": 1, "B": 2, "C": 3}


def test_json_keeps_its_shape_without_a_test(path):
    result = json.loads(run(path, 1, "--json"))
    assert result["friedman"]["p"] is result["critical_difference"] is None


def test_the_command_prints_a_summary(path):
    text = run(path, 10)
    assert "The systems differ" in text
    assert "A > B, C" in text
