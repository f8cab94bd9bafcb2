import json
from contextlib import chdir
from dataclasses import replace

import numpy as np
import pytest
import yaml

import spanmill
from spanmill.catalog import parse_tagger
from spanmill.corpora.folds import Folds
from spanmill.corpora.made import is_made
from spanmill.corpora.splitting import complete_splits, training_splits
from spanmill.errors import SpanmillError
from spanmill.files import digest, files_under
from spanmill.formats.parquet import read_table, write_table
from spanmill.lineage.corpora import counts
from spanmill.lowresource import recipes
from spanmill.lowresource.rows import Row, examples_of, rows_of
from spanmill.runs import Run
from spanmill.scaffold import init_workspace
from spanmill.stamps import code_stamp
from spanmill.tables import Examples
from spanmill.training import train_model, train_tagger

CRF = {"family": "crf", "iterations": 15}
TEACHING = {"sentences": 20, "rounds": 2}


@pytest.fixture(scope="module")
def few(news):
    return news["train"].take(range(40))


@pytest.fixture
def run(news, tmp_path):
    text = [sentence for split in ("validation", "train") for sentence in news[split].sentences()]
    return Run(seed=1, threads=1, checkpoints=tmp_path / "checkpoints", unlabelled=text)


@pytest.fixture
def make(few, news, run):
    def made_rows(seed=1, folder="a", **keys):
        this = replace(run, seed=seed, checkpoints=run.checkpoints / folder)
        return recipes.made_rows(parse_tagger("crf", CRF | keys, ""), few, news["validation"], this)

    return made_rows


def texts(examples):
    return [" ".join(sentence.tokens) for sentence in examples.sentences()]


def test_a_seed_decides_the_made_rows(make, few):
    first, again, other = (make(seed, folder, augment={}) for seed, folder in zip((1, 1, 2), "abc"))
    assert first.table == again.table and texts(first) != texts(other)
    assert is_made(first).all() and len({*texts(first), *texts(few)}) == len(first) + len(set(texts(few)))
    assert set(first.table["made_from"].to_pylist()) <= set(texts(few))


def test_a_recipe_may_make_nothing(run, tmp_path):
    spec = parse_tagger("crf", CRF | {"augment": {}}, "")
    train_model(
        spec,
        examples_of([Row(("Orla",), (spanmill.Span(0, 1, "PER"),))]),
        Examples.of(),
        run,
        "",
        tmp_path / "m",
    )
    assert not len(read_table(tmp_path / "m.made.parquet")) and spanmill.load(tmp_path / "m").tag("Orla")


def test_self_training_takes_a_taggers_labels_for_new_sentences(make, few, news, run):
    made = make(self_training={"sentences": 20, "rounds": 1})
    teacher = train_tagger(parse_tagger("crf", CRF, ""), few, Examples.of(), run)
    assert made.spans() == teacher.tag(made.sentences()) and len(made.span_array) >= 5
    assert not set(texts(made)) & {*texts(few), *texts(news["validation"])}


def test_in_co_training_a_tagger_gets_its_partners_labels_and_resumes(make, monkeypatch):
    keys = {"co_training": TEACHING | {"partner": {"family": "hmm"}}}
    whole, teachers, surest = make(**keys), [], recipes.surest

    def stop_once(teacher, *arguments):
        teachers.append(type(teacher).__module__.split(".")[2])
        if len(teachers) == 3:
            raise KeyboardInterrupt
        return surest(teacher, *arguments)

    monkeypatch.setattr(recipes, "surest", stop_once)
    with pytest.raises(KeyboardInterrupt):
        make(folder="b", **keys)
    assert make(folder="b", **keys).table == whole.table and len(whole)
    assert teachers == ["crf", "hmm", "crf", "crf", "hmm"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"family": "rules", "self_training": {}}, "cannot say how sure"),
        (CRF | {"co_training": {"partner": {"family": "rules"}}}, "partner cannot say how sure"),
        (CRF | {"self_training": {}}, "--unlabelled"),
        (CRF | {"self_training": {}, "co_training": {}}, "exclude each other"),
        (CRF | {"augment": {"copys": 2}}, "copies"),
        (CRF | {"augment": {"methods": ["synonyms"]}}, "both or neither"),
        (CRF | {"unlabelled": "documents"}, "would not use"),
        ({"family": "nltk", "augment": {}}, "learns nothing from labels"),
    ],
)
def test_what_cannot_work_is_refused(row, message, few, run):
    with pytest.raises(SpanmillError, match=message):
        train_tagger(parse_tagger("it", row, "it"), few, Examples.of(), replace(run, unlabelled=()))


@pytest.mark.parametrize("form", ["parquet", "jsonl", "conllu"])
def test_rows_that_are_fed_back_reach_no_split_and_give_none_away(form, make, few, cli, tmp_path):
    made = make(augment={}, self_training={"sentences": 20, "rounds": 1})
    write_table(Examples.concatenate([few, made]).table, table := tmp_path / "all.parquet")
    cli("convert", table, "--to", form, "--out", tmp_path / f"back.{form}")
    back = spanmill.read(tmp_path / f"back.{form}")
    splits, folds = complete_splits({"train": back}, ("test", "validation")), Folds.of(back)
    pairs = [(splits["train"], splits[name]) for name in ("test", "validation")]
    pairs += [(back.take(folds.outside(n)), back.take(folds.inside(n))) for n in folds.numbers()]
    source_of = dict(zip(texts(made), made.table["made_from"].to_pylist()))
    for train, held in pairs:
        assert len(held) and set(texts(held)) <= set(texts(few)) and is_made(train).any()
        assert not set(map(source_of.get, texts(train))) & set(texts(held))
        real = train.take(np.flatnonzero(~is_made(train)))
        assert not (names(held) - names(real)) & names(train)
    assert counts(splits)["train"]["made"] == len(set(texts(splits["train"])) - set(texts(few)))
    for corpus in ({"train": made}, {"train": few, "test": made}):
        with pytest.raises(SpanmillError, match="a recipe made"):
            training_splits(corpus, None, validation="test" not in corpus)


def names(examples):
    return {w.lower() for row in rows_of(examples) for s in row.spans for w in row.tokens[s.start : s.end]}


def test_the_command_stores_the_rows_beside_the_model_and_traces_them(few, news, cli, write, tmp_path):
    for split, examples in {"train": few, "test": news["test"]}.items():
        write_table(examples.table, tmp_path / "data" / f"{split}.parquet")
    write("\n\n".join(texts(news["test"]) + texts(news["validation"])), "documents/notes.txt")
    keys = ["--set", "iterations=15", "--set", "augment={copies: 1}", "--set", "self_training={share: 1}"]
    model, more = tmp_path / "model", ["--unlabelled", tmp_path / "documents", "--no-validation"]
    result = cli("train", tmp_path / "data", "--tagger", "crf", "--out", model, *keys, *more)
    table = read_table(tmp_path / "model.made.parquet")
    assert "model.made.parquet" in result.stdout and "not validated" in result.stdout
    taught = table["annotator"].to_pylist().count("spanmill:self-training")
    assert 0 < taught <= len(news["validation"]) and not set(texts(Examples(table))) & set(
        texts(news["test"])
    )
    stored = b"".join(file.read_bytes() for file in files_under(model))
    assert not [text for text in texts(Examples(table)) if text.encode() in stored]
    assert f"self-training {taught}" in (model / "README.md").read_text().replace("\\", "")
    explained = json.loads(cli("lineage", "explain", model, "--json").stdout)
    assert explained["unlabelled"][0]["files"] == {"notes.txt": digest(tmp_path / "documents/notes.txt")}
    cli("lineage", "verify", model)
    assert "a recipe made" in cli("evaluate", model, tmp_path / "model.made.parquet", status=1).output
    assert (
        f"mark the {len(table)} rows"
        in cli("convert", tmp_path / "model.made.parquet", "--to", "conll").stderr
    )
    write(b"other rows", "model.made.parquet")
    assert "model.made.parquet" in cli("lineage", "verify", model, status=1).output
    cli("train", tmp_path / "data", "--tagger", "hmm", "--out", model)
    assert not (tmp_path / "model.made.parquet").exists()


def test_a_cell_follows_its_recipe_and_no_other_depends_on_it(cli, tmp_path):
    init_workspace(tmp_path)
    keys = {"self_training": {"sentences": 9, "rounds": 1}, "unlabelled": "data/sample/documents/flood.txt"}
    params = yaml.safe_load((tmp_path / "params.yaml").read_text()) | {
        "corpora": {"news": {"path": "data/sample/news", "train_sentences": 30}},
        "taggers": {"crf": CRF | keys | {"grid": {"c2": [0.1, 1]}}},
        "cells": {"one": {"corpus": "news", "tagger": "crf"}},
        "archives": {},
    }
    (tmp_path / "params.yaml").write_text(yaml.safe_dump(params))
    with chdir(tmp_path):
        for stage in ("stamp", "fetch news", "normalize news", "train news crf"):
            cli("stage", *stage.split())
        assert is_made(spanmill.read("data/made/news/crf/seed-1.parquet")).sum() > 0
        explained = cli("lineage", "explain", "models/news/crf").stdout
        assert "flood.txt" in explained and "seed-1.parquet" in explained
        cli("lineage", "verify", "models/news/crf")
    assert "lowresource/teaching.py" in (tmp_path / "data/stamps/taggers/crf.json").read_text()
    assert "lowresource" not in str(
        [code_stamp("spanmill.stages.train"), parse_tagger("crf", CRF, "").stamp()]
    )
