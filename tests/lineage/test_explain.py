import hashlib
import json
import shutil
import zipfile

import pytest

import spanmill
from spanmill.lineage.explaining import explain_model
from spanmill.lineage.folders import Folder
from spanmill.lineage.occurrence import occurrence
from spanmill.machine import cache_folder
from tests.lineage.conftest import FLEW, MET, flip
from tests.taggers.llm_mock import Gold, serving


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def test_an_entity_leads_back_to_its_page_and_to_raw_files(project, lineage, news):
    e = lineage("explain", project.entity("Quill"), project / "out")
    assert (e["file"], e["member"], e["page"]) == ("in/box.zip", "minutes.pdf", 2)
    assert e["file_sha256"] == sha256(project / "in/box.zip") and "pypdfium2" in e["extractor"]
    assert (
        e["sha256"] == hashlib.sha256(zipfile.ZipFile(project / "in/box.zip").read("minutes.pdf")).hexdigest()
    )
    assert (e["before"] + e["text"] + e["after"]).split() == ["Minutes", *MET.split()]
    (corpus,) = e["model"]["corpora"]
    assert corpus["raw"]["files"] == {file.name: sha256(file) for file in (project / "news").iterdir()}
    assert corpus["splits"]["train"]["sentences"] == len(news["train"])
    scored = spanmill.evaluate(project / "model", news["test"]).types[e["label"]]
    assert e["precision"]["split"] == "test" and e["precision"]["precision"] == pytest.approx(
        scored.precision
    )
    assert e["run"]["libraries"]["pyarrow"] and e["model"]["run"]["settings"]["seeds"] == [1]


def test_a_string_is_looked_for_in_the_train_split_alone(project, news):
    model = Folder(project / "model").load()
    lines = [f" {' '.join(s.tokens)} " for s in news["train"].sentences()]
    names = {
        " ".join(s.tokens[span.start : span.end])
        for s, spans in zip(news["test"].sentences(), news["test"].spans())
        for span in spans
    }
    answers = set()
    for name in [*sorted(names)[::6], "Brell", "a.*", "("]:
        found, expected = occurrence(name, model), sum(f" {name} " in line for line in lines)
        assert found.sentences == {"news": expected}
        answers.add(found.answer)
    assert answers == {"yes", "no"}
    flip(project / "news/train.conll")
    assert occurrence("the", model).answer == "unknown"


def test_without_a_test_split_precision_is_said_to_be_of_validation(project, cli, lineage):
    spanmill.train(project / "news/train.conll", "crf", project / "model", settings={"iterations": 5})
    assert (
        "on the validation split of train.conll; no test"
        in cli("lineage", "explain", project / "model").stdout
    )
    assert occurrence("the", Folder(project / "model").load()).answer == "yes"
    assert list(explain_model(str(project / "model")).corpora[0].raw.files) == ["train.conll"]


def test_records_are_the_same_anywhere_and_hold_no_training_text(original, project, news):
    spanmill.train(project / "news", "crf", project / "model", settings={"iterations": 30}, threads=1)
    shutil.rmtree(project / "out")
    project.tag(relative_to=project.root)
    for name in ("model/lineage.json", "out/lineage.json"):
        assert (project / name).read_bytes() == (original / name).read_bytes()
    stored = "".join(file.read_text() for file in (project / "out").rglob("*.json"))
    words = {word for sentence in news["train"].sentences() for word in sentence.tokens[1:] if word.istitle()}
    assert not [word for word in words - {"Not"} if len(word) > 3 and word in stored]


def test_a_cascade_names_its_tier_and_outlives_its_teacher(project, lineage, texts, write):
    documents = write("\n".join(texts[:5]) + "\n" + FLEW, "more.txt")
    choices = {"data": project / "news", "student": "crf", "settings": {"iterations": 3}, "threads": 1}
    spanmill.distill(project / "model", project / "cascade", documents=documents, budget=0, **choices)
    teacher = explain_model(str(project / "model"))
    assert {use["folder"] for use in lineage("uses", project / "model", project.root)} == {
        str(project / "cascade"),
        str(project / "out"),
    }
    shutil.rmtree(project / "model")
    spanmill.tag(project / "in", project / "cascade", project / "out", workers=1, relative_to=project.root)
    e = lineage("explain", project.entity("Venn"), project / "out")
    assert e["tier"] == "teacher" and e["model"]["parts"]["teacher"]["digest"] == teacher.digest
    assert e["precision"]["precision"] == teacher.precision["PER"].precision
    assert "documents labelled by crf" in e["model"]["parts"]["student"]["corpora"][0]["name"]
    assert lineage("verify", project / "out")["missing"] == []


def test_what_came_from_a_corpus(project, lineage, cli, crf_model):
    spanmill.ensemble([project / "model", crf_model], project / "vote")
    made = {("model", "model"), ("model", "vote"), ("archive", "out")}
    for what in ("news", project / "news/train.conll", sha256(project / "news/test.conll")[:10]):
        found = lineage("uses", what, project.root)
        assert {(use["kind"], use["folder"].rpartition("/")[2]) for use in found} == made
    assert lineage("uses", project / "vote", project.root) == []
    assert "Did you mean 'news'" in cli("lineage", "uses", "newz", project.root, status=1).stderr
    assert lineage("explain", project / "vote")["precision"] == {}


def test_a_language_model_shows_its_prompt_and_reply_but_stores_neither(project, lineage, news, monkeypatch):
    gold = Gold(*news.values())
    gold.names[("Ilse", "Marr")] = "PER"
    (project / "in/note.txt").write_text(f"{FLEW}\n\nIlse Marr sailed.\n\n{MET}")
    with serving(gold) as server:
        monkeypatch.setenv("SPANMILL_LLM_URL", server.url + "?token=s3cret")
        monkeypatch.setenv("SPANMILL_LLM_KEY", "s3cret")
        spanmill.train(project / "news", "llm", project / "model", settings={"model": "mock", "shots": 2})
        project.tag(relative_to=project.root)
        asked = len(server.requests)
        (exchange,) = lineage("explain", project.entity("Marr"), project / "out")["exchanges"]
        assert len(server.requests) == asked
    (sent,) = (r for r in server.requests if "Ilse Marr sailed" in r["messages"][-1]["content"])
    assert exchange == {"prompt": sent["messages"], "reply": gold(sent)}
    stored = "".join(file.read_text() for file in (project / "out").rglob("*.json"))
    assert not [text for text in ("s3cret", "127.0.0.1", sent["messages"][1]["content"]) if text in stored]
    monkeypatch.delenv("SPANMILL_LLM_URL")
    assert "SPANMILL_LLM_URL" in lineage("explain", project.entity("Marr"), project / "out")["notes"][0]


def test_mistakes_get_a_remedy(project, cli):
    for arguments, remedy in [
        (("explain", "nothing\x1b", project / "out"), "--mentions"),
        (("explain", project.entity("Venn")), "needs its DIR"),
        (("explain", "x", project / "model"), "name its folder alone"),
        (("verify", project / "in"), "no lineage.json"),
        (("export", project / "out", "--out", project / "in"), "something other than a bundle"),
        (("emit", project / "out", "--to", project / "in/note.txt"), "something other than events"),
        (("emit", project / "out", "--to", "ftp://127.0.0.1"), "takes a file"),
    ]:
        message = cli("lineage", *arguments, status=1).stderr
        assert remedy in message and "\x1b" not in message
    assert (project / "in/note.txt").read_text() == FLEW


def test_a_catalogue_corpus_is_found_in_the_mirror_and_only_its_words_are_cached(project, write, monkeypatch):
    assert occurrence("the", Folder(project / "model").load()).answer == "yes"
    files = [{"name": f.name, "split": f.stem, "sha256": sha256(f)} for f in (project / "news").iterdir()]
    about = {"title": "News", "licence": "CC0", "citation": "", "labels": ["EVENT", "LOC", "ORG", "PER"]}
    declared = write(
        json.dumps(about | {"files": files, "expected": {}, "mirror": "news"}), "list/daily.yaml"
    )
    monkeypatch.setattr("spanmill.corpora.declaration.DECLARATIONS", declared.parent)
    monkeypatch.setenv("SPANMILL_MIRROR", str(project.root))
    for data in (project / "news", "daily"):
        assert not list(cache_folder().rglob("*.parquet"))
        spanmill.train(data, "crf", project / "model", settings={"iterations": 1}, threads=1)
    model = Folder(project / "model").load()
    assert explain_model(str(project / "model")).corpora[0].raw.licence == "CC0"
    from_cache = occurrence("the", model)
    shutil.rmtree(cache_folder() / "tokens")
    assert occurrence("the", model) == from_cache and from_cache.sentences["daily"] > 10
    monkeypatch.delenv("SPANMILL_MIRROR")
    assert occurrence("the", model).answer == "unknown"
