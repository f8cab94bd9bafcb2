import json
import os
from pathlib import Path

import pytest

import spanmill


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_train_evaluate_and_tag(cli):
    cli("train", "sample_news", "--tagger", "crf", "--out", "model", "--set", "iterations=40")
    assert spanmill.load("model").manifest.settings["iterations"] == 40
    scores = json.loads(
        cli("evaluate", "model", "sample_news", "--predictions", "p.parquet", "--json").stdout
    )
    assert json.loads(cli("score", "sample_news", "p.parquet", "--json").stdout)["types"] == scores["types"]
    assert scores["micro"]["f1"] > 70 and set(scores["types"]) == {"PER", "ORG", "LOC", "EVENT"}
    assert scores["breakdowns"]["seen"]["seen"]["f1"] > scores["breakdowns"]["seen"]["unseen"]["f1"]
    entities = json.loads(
        cli("tag", "--model", "model", "--text", "Mayor Orla Venn said so.", "--json").stdout
    )
    assert [(e["start"], e["end"], e["label"]) for e in entities] == [(6, 15, "PER")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train sample_news --tagger cfr --out m", "Did you mean 'crf'?"),
        ("train sample_news --tagger minilm --out m --set epoch=1", "Did you mean 'epochs'?"),
        ("train wnut17 --tagger crf --out m", "Did you mean 'wnut2017'?"),
        ("train conll2003 --tagger crf --out m", "accept_terms"),
        ("train sample_news --tagger crf --out notes", "something other than a model"),
        ("train notes/keep.txt --tagger crf --out m", "no entity to learn from"),
        ("evaluate notes sample_news", "no model here"),
        ("convert missing.txt", "no such file"),
        ("run", "no params.yaml here"),
    ],
)
def test_mistakes_get_a_message_and_lose_nothing(cli, write, arguments, message):
    kept = write("a O\n\nb O\n", "notes/keep.txt")
    result = cli(*arguments.split(), status=1)
    assert message in result.stderr and result.stdout == ""
    assert kept.exists()


@pytest.mark.parametrize("corpus", ["sample_news", "sample_recipes", "sample_campus"])
@pytest.mark.parametrize("form", ["jsonl", "parquet"])
def test_convert_loses_nothing(cli, corpus, form):
    cli("convert", corpus, "--to", form, "--out", "out")
    for split, examples in spanmill.read_corpus(corpus).items():
        columns = ["doc_id", "tokens", "tags", "spans"]
        assert spanmill.read("out", split).table.select(columns).equals(examples.table.select(columns))


def test_convert_gives_character_spans_and_other_schemes(cli, write):
    path = write("🚀 O\nOrla B-PER\nVenn I-PER\nTam B-PER\n")
    assert json.loads(cli("convert", path, "--to", "jsonl").stdout) == {
        "text": "🚀 Orla Venn Tam",
        "spans": [{"start": 2, "end": 11, "label": "PER"}, {"start": 12, "end": 15, "label": "PER"}],
        "tokens": ["🚀", "Orla", "Venn", "Tam"],
    }
    assert cli("convert", path, "--to", "conll", "--scheme", "BILOU").stdout.split()[1::2] == [
        "O",
        "B-PER",
        "L-PER",
        "U-PER",
    ]
    assert "cannot hold 2" in cli("convert", path, "--to", "conll", "--scheme", "IO").stderr
    assert "part of the input" in cli("convert", path, "--out", path, status=2).stderr


def test_splits_that_were_converted_into_one_file_stay_apart(cli, write):
    corpus = spanmill.read_corpus(write(cli("convert", "sample_news").stdout))
    assert {name: data.spans() for name, data in corpus.items()} == {
        name: data.spans() for name, data in spanmill.read_corpus("sample_news").items()
    }


def test_score_takes_one_file_or_two_and_names_its_mode(cli, write):
    both = write("a B-X I-X\nb I-X I-X\n\nc B-Y B-Y\n")
    gold, predicted = write("a B-X\nb I-X\n\nc B-Y\n", "gold"), write("a I-X\nb I-X\n\nc B-Y\n", "predicted")
    for files in ([both], [gold, predicted], [write("B-X I-X\nI-X I-X\n\nB-Y B-Y\n", "bare")]):
        assert json.loads(cli("score", *files, "--json").stdout)["micro"]["f1"] == 100
        strict = json.loads(cli("score", *files, "--strict", "--json").stdout)
        assert (strict["mode"], strict["micro"]["recall"]) == ("strict", 50)
    assert "conlleval" in cli("score", both).stdout


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        ("a O\n\nb O\n", "gold:1: gold has 2 tokens"),
        ("a O\nz O\n", "'b' where predicted:1 has 'z'"),
        (None, "last two columns"),
    ],
)
def test_score_refuses_what_does_not_line_up(cli, write, predicted, message):
    files = [write("a B-X\nb O\n", "gold"), *([write(predicted, "predicted")] if predicted else [])]
    assert message in cli("score", *files, status=1).stderr


def test_list_and_check(cli):
    corpora = {row["name"]: row for row in json.loads(cli("list", "corpora", "--json").stdout)}
    assert corpora["wnut2017"]["licence"] == "CC BY 4.0" and corpora["wnut2017"]["missing"] is None
    assert "licensed" in corpora["ontonotes5"]["missing"]
    taggers = {row["name"]: row["family"] for row in json.loads(cli("list", "taggers", "--json").stdout)}
    assert taggers["minilm"] == "transformer"
    assert json.loads(cli("check", "sample_campus", "--json").stdout)["splits"]["train"]["nested"] > 0
    assert "passed validation" in cli("check", "sample_news").stdout


def test_gold_tags_that_a_prediction_file_repeats_are_not_predictions(write):
    gold = write("a B-X\nb O\nc B-Y\n", "gold")
    assert spanmill.score(gold, write("a B-X O\nb O O\nc B-Y O\n")).micro.f1 == 0
    assert spanmill.score(gold, write("a B-X B-X\nb O O\nc B-Y O\n")).micro.recall == 50


def test_character_spans_are_scored_however_they_cut_words(write):
    def side(name, *ends):
        spans = [{"start": start, "end": end, "label": "ORG"} for start, end in zip((0, 11), ends)]
        return write([{"text": "Zorvex and Acme-owned mills", "spans": spans}], name)

    scores = spanmill.score(side("gold", 6, 15), side("predicted", 6, 21))
    assert (scores.micro.correct, scores.errors.boundary) == (1, 1)


def test_convert_replaces_no_file_that_was_not_named(cli, write):
    mine = write("mine", "out/test.jsonl")
    assert "already there" in cli("convert", "sample_news", "--out", "out", status=2).stderr
    assert list(mine.parent.iterdir()) == [mine] and mine.read_text() == "mine"


def test_strict_mode_reads_a_named_corpus_as_it_reads_its_file(cli, write):
    cli("init", ".")
    gold = write("Orla B-PER\nVenn I-PER\n\n" * 3 + "met O\nTam I-PER\n", "own/test.txt")
    params = Path("params.yaml")
    params.write_text(params.read_text().replace("corpora:\n", "corpora:\n  mine: {path: own}\n"))
    assert spanmill.score("mine", gold, strict=True).micro.gold == 3


def test_output_goes_through_a_link_and_never_replaces_a_pipe(cli, crf_model, write, tmp_path):
    cli("tag", write("Mayor Orla Venn flew."), "--model", crf_model, "--out", tmp_path / "out")
    link, target, pipe = tmp_path / "link.jsonl", write("old", "target.jsonl"), tmp_path / "pipe"
    link.symlink_to(target)
    os.mkfifo(pipe)
    cli("export", tmp_path / "out", "--out", link)
    assert link.is_symlink() and "Orla Venn" in target.read_text()
    assert "Name a file" in cli("export", tmp_path / "out", "--out", pipe, status=1).stderr and pipe.is_fifo()
    assert "--to" in cli("export", tmp_path / "out", "--out", tmp_path / "e.parquet", status=2).stderr


def test_an_entry_brings_its_options_and_the_files_beside_it_through_the_stages(cli, write):
    cli("init", ".")
    write("🚀北京大学", "own/evaluation.txt")
    write("T1\tORG 2 6\t北京大学\n", "own/evaluation.ann")
    write([{"text": f"🚀北京大学 {n}", "label": [[2, 4, "LOC"]]} for n in range(20)], "own/latest-test.jsonl")
    entries = "  pair: {path: own/evaluation.ann}\n  mine: {path: own/latest-test.jsonl, offsets: utf-16}\n"
    params = Path("params.yaml")
    params.write_text(params.read_text().replace("corpora:\n", f"corpora:\n{entries}"))
    for stage in ("stamp", "fetch pair", "fetch mine", "normalize mine"):
        result = cli("stage", *stage.split())
    assert spanmill.read("data/raw/pair").spans() == [(spanmill.Span(1, 5, "ORG"),)]
    assert "20 spans read = 0 kept + 20 repaired" in result.stderr
    assert len(Path("data/bio/mine/ledger.jsonl").read_text().splitlines()) == 20
    assert {k: len(v) for k, v in spanmill.read_corpus("data/bio/mine").items()}.keys() == {
        "train",
        "validation",
        "test",
    }


def test_users_text_cannot_steer_the_terminal(cli, write):
    name = "A\x9b2J\u202e"
    table = write(f"corpus,{name},B\nnews,1,2\nchat,3,4\n", "table.csv")
    labelled = write("Orla B-PER\nVenn I-PER\n\n" * 3 + "met O\nTam I-PER\n", f"own/{name}.txt")
    for result in (
        cli("compare", table),
        cli("compare", table, "--json"),
        cli("score", labelled, labelled),  # it logs the repair
        cli("convert", f"{name}.txt", status=1),
    ):
        assert "2J" in result.output and not {"\x9b", "\u202e"} & set(result.output)
    assert name in json.loads(cli("compare", table, "--json").stdout)["mean_ranks"]
