import csv
import json
import re
import subprocess
import sys
from dataclasses import replace
from statistics import fmean
from xml.etree import ElementTree

import matplotlib
import pytest
from bs4 import BeautifulSoup

from spanmill.files import digest
from spanmill.report.render import write_report

SKILLS = {"crf": 0.6, "spacy-sm": 0.3, "minilm": 0.9}
SPEEDS = {"crf": 500_000.0, "spacy-sm": 25_000.0, "minilm": 10_000.0}
CORPORA = ["wnut2017", "fin", "ncbi_disease", "mit_restaurant", "few_nerd_36"]
FILES = {"index.html", "README.md", "scores.csv", "scores.tex", "metrics.json", "plots.csv"}


@pytest.fixture(scope="module")
def results(make_study):
    return replace(make_study(dict.fromkeys(CORPORA, SKILLS), seeds=2, speeds=SPEEDS), commit="1b0e70b")


@pytest.fixture(scope="module")
def folder(results, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    write_report(results, folder)
    return folder


def page(folder):
    return BeautifulSoup((folder / "index.html").read_text("utf-8"), "html.parser")


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def verdict(results, folder):
    write_report(results, folder)
    assert {path.name for path in folder.iterdir()} - {"figures"} == FILES
    assert not re.search(r"\b(None|nan|inf)\b", page(folder).main.text)
    return page(folder).find(id="verdict").text


def test_the_same_results_give_the_same_bytes_whatever_the_users_style(results, folder, tmp_path):
    with matplotlib.rc_context({"font.size": 30, "lines.markersize": 20}):
        write_report(results, tmp_path)
    assert digest(tmp_path) == digest(folder)


def test_the_page_needs_nothing_else(folder):
    html = page(folder)
    ids = [tag["id"] for tag in html.select("[id]")]
    links = re.findall(r'(?:href="|src="|url\()([^")]*)', str(html))
    assert len(ids) == len(set(ids))
    assert set(links) <= {"data:,", *(f"#{name}" for name in ids)}
    assert (len(html("svg")), html("script")) == (3, [])
    assert "1b0e70b" in html.text


def test_the_readme_links_to_every_figure(folder):
    linked = re.findall(r"\((figures/.*?)\)", (folder / "README.md").read_text("utf-8"))
    assert {folder / name for name in linked} == set(folder.glob("figures/*"))


def test_files_for_programs_hold_the_scores(results, folder):
    scores, plots, cell = rows(folder / "scores.csv"), rows(folder / "plots.csv"), results.cells[0]
    assert list(scores[0]) == ["corpus", "tagger", "seed", "precision", "recall", "micro_f1", "macro_f1"]
    assert list(plots[0]) == ["cell", "corpus", "tagger", "micro_f1", "macro_f1", "words_per_second"]
    assert (len(scores), len(plots)) == (30, 15)
    assert float(scores[1]["recall"]) == pytest.approx(cell.seeds[1].scores.micro.recall, abs=1e-4)
    assert json.loads((folder / "metrics.json").read_text())["wnut2017"]["crf"] == {
        "micro_f1": round(fmean(seed.scores.micro.f1 for seed in cell.seeds), 4),
        "macro_f1": round(fmean(seed.scores.macro.f1 for seed in cell.seeds), 4),
    }


def test_latex_marks_the_best_of_each_row(folder):
    lines = (folder / "scores.tex").read_text("utf-8").splitlines()
    [by_micro, _] = [line.split(" & ") for line in lines if line.startswith(r"ncbi\_disease")]
    assert [r"\textbf" in cell for cell in by_micro] == [False, False, False, True]
    assert r"$\pm$" in by_micro[1]


def test_survey_figures_need_both_names_to_match(results, folder):
    best, same = page(folder).select("#beside-the-survey table")
    assert [row.th.text for row in best.tbody("tr")] == CORPORA[:-1]  # the last is a stand-in
    assert [cell.text for cell in same.thead("th")] == ["Corpus", "spacy-sm"]
    _, spacy, minilm = (fmean(seed.scores.macro.f1 for seed in cell.seeds) for cell in results.cells[:3])
    expected = f"wnut2017 {minilm:.2f} minilm 43.92 xlm-roberta-large {minilm - 43.92:+.2f}"
    assert " ".join(best.tbody.tr.stripped_strings) == expected
    assert " ".join(same.tbody.tr.stripped_strings) == f"wnut2017 {spacy - 9.01:+.2f} on 9.01"


def test_an_empty_cell_says_why(make_study, tmp_path):
    results = make_study({"x": dict.fromkeys("abcd", 0.9), "y": {"a": "out of date"}, "z": {"a": 0.5}})
    write_report(replace(results, left_out=dict.fromkeys("bc", "they are slow.")), tmp_path)
    assert [item.text for item in page(tmp_path).select("#scores li")] == [
        "No score for a on y: out of date.",
        "No score for b or c on y or z: they are slow.",
        "No score for d on y or z: not in this study.",
    ]


def test_only_rare_types_are_marked_noisy(folder):
    types = page(folder).select("#types-and-errors table")[0].tbody("tr")
    assert {("noisy" in row.th.text, int(row.td.text) < 30) for row in types} == {
        (True, True),
        (False, False),
    }


def test_the_verdict_claims_what_the_tests_show(folder):
    text = page(folder).find(id="verdict").text
    assert "minilm ranks first, with the top micro-F1 on 5 of 5 corpora" in text
    assert "Its lead is clear on each of them" in text
    assert "ahead of spacy-sm, but cannot tell it from crf" in text
    assert "3 systems on 5 corpora" in text  # two seeds make no more corpora
    assert "crf is the fastest, at 500,000 words per second: 50 times the speed of minilm" in text


@pytest.mark.parametrize(
    ("skills", "expected"),
    [
        ({}, "no results yet"),
        ({"x": {"a": "not run"}}, "no results yet"),
        ({"x": {"a": 0.8}}, "no rival"),
        ({"x": {"a": 0.8}, "y": {"b": 0.8}}, "keep b and y out of the ranking"),
        ({"x": {"a": 0.9, "b": 0.2}}, "Its lead is clear."),
        ({"x": {"a": 0.8, "b": 0.79}}, "too close to call on x"),
        ({c: {"a": 0.8, "b": 0.8, "c": 0.8} for c in "xyz"}, "No tagger comes first"),
        ({c: {"a": 0.2, "b": 0.8} for c in "uvwxyz"}, "The tests confirm"),
        ({"x": {"a": 0.9, "b": 0.2}, "y": {"a": 0.9, "b": "out of date"}}, "3 of 4 results (1 out of date)"),
    ],
)
def test_any_grid_gets_an_honest_verdict(skills, expected, make_study, tmp_path):
    results = make_study(skills, speeds={"a": 100.0})
    assert expected in verdict(results, tmp_path)
    assert expected in verdict(replace(results, corpora=dict.fromkeys(skills)), tmp_path)


def test_a_tiny_split_gets_no_claim(make_study, tmp_path):
    text = verdict(make_study({"x": {"a": 1.0, "b": 0.1}}, sentences=5), tmp_path)
    assert "no intervals on x" in text
    assert "cannot confirm" in text


def test_a_large_study_folds_its_long_tables(make_study, tmp_path):
    skills = {f"tagger{index}": 0.3 + index / 20 for index in range(12)}
    types = [f"type{index}" for index in range(66)]
    speeds = {tagger: 1000 / skill for tagger, skill in skills.items()}
    results = make_study({f"corpus{n}": skills for n in range(10)}, sentences=30, types=types, speeds=speeds)
    assert "12 systems on 10 corpora" in verdict(results, tmp_path)
    assert "120 rows" in page(tmp_path).select_one("#scores summary").text


def test_names_stay_text(make_study, tmp_path):
    name, maths, formula = "<script>x</script> | *a* [b](c) &amp;\n\x07", r"$\nope{$_50%#", "=1+漢"
    skills = {corpus: {name: 0.9, maths: 0.6, formula: 0.3} for corpus in (name, maths, formula)}
    results = make_study(skills, types=(name, maths), speeds={name: 1.0, maths: 20.0, formula: 300.0})
    write_report(replace(results, name=name, title=name, commit=name), tmp_path)

    html = page(tmp_path)
    assert (html("script"), html.h1.text) == ([], "<script>x</script> | *a* [b](c) &amp;")
    for figure in tmp_path.glob("figures/*.svg"):
        assert maths in "".join(ElementTree.parse(figure).getroot().itertext())
    readme = (tmp_path / "README.md").read_text("utf-8")
    assert r"| \<script\>x\</script\> \| \*a\* \[b\](c) \&amp; | \$\\nope{\$\_50%\# |" in readme
    assert "<script>" not in readme
    assert r"& \$\textbackslash{}nope\{\$\_50\%\# &" in (tmp_path / "scores.tex").read_text("utf-8")
    for row in rows(tmp_path / "scores.csv") + rows(tmp_path / "plots.csv"):
        assert not any(value.startswith("=") for value in row.values())


def test_the_report_loads_no_framework():
    heavy = "{'torch', 'spacy', 'prefect', 'dvc'}"
    code = f"import sys, spanmill.report.render; sys.exit(len({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
