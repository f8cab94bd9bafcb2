import hashlib
import shutil

import pyarrow.parquet as pq
import pytest

import spanmill
from spanmill import SpanmillError
from spanmill.archive.run import ArchiveRun
from spanmill.lineage.records import Altered, Graph, read_sealed
from tests.archive.conftest import Build
from tests.lineage.conftest import FLEW, MET, flip


def paths(links):
    return [link["path"] for link in links]


@pytest.mark.parametrize(
    ("pattern", "kind", "position"),
    [
        ("in/note.txt", "source", None),
        ("in/box.zip", "source", None),
        ("in/box.zip", "source", 10),  # a member's time, which is in no document
        ("news/train.conll", "raw corpus", None),
        ("model/crf.safetensors", "model", None),
        ("model/manifest.json", "model", None),
        ("out/entities/*.parquet", "archive", None),
        ("out/documents/*.parquet", "archive", None),
        ("out/sources/*.parquet", "archive", None),
        ("out/lineage.json", "record", None),
        ("model/lineage.json", "record", None),
        ("out/.runs/places.json", "record", None),
        ("out/.runs/*-*.json", "record", None),
    ],
)
def test_one_changed_byte_is_named(project, lineage, cli, pattern, kind, position):
    flip(file := min(project.root.glob(pattern)), position)
    result = lineage("verify", project / "out", status=1)
    assert [(link["kind"], link["path"]) for link in result["changed"]] == [(kind, str(file))]
    assert result["missing"] == [] and result["root"] is None
    assert f"changed {kind}: {file}" in cli("lineage", "verify", project / "out", status=1).stdout


def test_no_byte_of_a_record_can_change_unseen(project):
    file = project / "model/lineage.json"
    whole = file.read_bytes()
    for position in [*range(120), *range(120, len(whole), 37), len(whole) - 1]:
        for byte in {whole[position] ^ 1, ord("\t")}:
            file.write_bytes(whole[:position] + bytes([byte]) + whole[position + 1 :])
            with pytest.raises(Altered):
                read_sealed(file, Graph)


def test_a_folder_that_is_moved_alone_keeps_its_root(original, project, lineage, tmp_path):
    expected = lineage("verify", original / "out")
    assert expected["counts"]["source"]["verified"] == 2 and not expected["missing"]
    project.tag(relative_to=project.root)
    (tmp_path / "far/away").mkdir(parents=True)
    moved = (project / "out").rename(tmp_path / "far/away/renamed")
    assert lineage("verify", moved) == expected

    (project / "model").rename(tmp_path / "shelf")
    result = lineage("verify", moved)
    assert result["root"] == expected["root"] and {link["kind"] for link in result["missing"]} == {"model"}
    assert lineage("verify", moved, "--moved", project / "model", tmp_path / "shelf") == expected


def test_a_file_that_is_lost_from_the_folder_or_added_to_it_fails(project, lineage):
    shard = min((project / "out/entities").iterdir())
    added = shard.rename(shard.with_name("00000009-0.parquet"))
    (project / "model/extra.bin").write_text("x")
    result = lineage("verify", project / "out", status=1)
    assert paths(result["missing"]) == [str(shard)]
    assert paths(result["changed"]) == [str(project / "model/extra.bin"), str(added)]
    added.unlink(), (project / "model/extra.bin").unlink()
    assert lineage("verify", project / "out", status=1)["changed"] == []


def test_an_inbox_over_several_runs(original, lineage, write, tmp_path, monkeypatch):
    inbox, out, model = tmp_path / "in", tmp_path / "out", shutil.copytree(original / "model", tmp_path / "m")

    def tag(run, **choices):
        monkeypatch.setenv("SPANMILL_FLOW_RUN", run)
        spanmill.tag(inbox, model, out, workers=1, **choices)
        return lineage("verify", out)

    def run_of(name):
        entity = spanmill.find(name, out, mentions=True).mentions[0].entity_id
        return lineage("explain", entity, out)["run"]["prefect_flow_run"]

    note, box = write(FLEW, "in/a.txt"), write(Build.zip({"b.txt": MET, "c.txt": "Old."}), "in/box.zip")
    first = tag("first")
    assert tag("idle") == first

    write(Build.zip({"b.txt": MET, "c.txt": "Mayor Ilse Marr flew to Lisbon on Monday."}), "in/box.zip")
    assert paths(lineage("verify", out, status=1)["changed"]) == [str(box)]
    assert tag("second")["root"] != first["root"]
    assert (run_of("Quill"), run_of("Marr")) == ("first", "second")

    note.unlink()
    assert paths(tag("emptied")["missing"]) == [str(note)]
    assert tag("pruned", prune=True)["missing"] == [] and run_of("Quill") == "first"

    box.write_bytes(box.read_bytes()[:-30])  # its rows stay, and are not of these bytes
    spanmill.tag(inbox, model, out, workers=1)
    assert paths(lineage("verify", out, status=1)["changed"]) == [str(box)]

    box.unlink(), write(FLEW, "in/new.txt")
    spanmill.train(original / "news", "crf", model, settings={"iterations": 10}, threads=1)
    result = tag("retrained")
    assert {link["kind"] for link in result["missing"]} == {"source", "model"}
    flip(model / "crf.safetensors")
    assert paths(lineage("verify", out, status=1)["changed"]) == [str(model / "crf.safetensors")]


def test_a_later_run_does_not_bless_a_changed_shard(project, lineage):
    flip(shard := min((project / "out/entities").iterdir()), 20)
    (project / "in/new.txt").write_text(MET)
    project.tag(relative_to=project.root)
    assert paths(lineage("verify", project / "out", status=1)["changed"]) == [str(shard)]
    (project / "in/note.txt").write_text("Now the rest of its shard would be copied.")
    with pytest.raises(SpanmillError, match="has changed since it was written"):
        project.tag(relative_to=project.root)


def test_an_interrupted_run_leaves_a_true_record(project, lineage, monkeypatch):
    (project / "in/new.txt").write_text("Mayor Ilse Marr flew to Lisbon on Monday.")
    monkeypatch.setattr(ArchiveRun, "_tidy", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt):
        project.tag(relative_to=project.root)
    assert lineage("verify", project / "out")["ok"]
    assert lineage("explain", project.entity("Marr"), project / "out")["run"]["finished"] is False


def test_a_changed_model_gets_no_credit_for_its_lineage(project, lineage, caplog):
    (project / "model/manifest.json").write_text((project / "model/manifest.json").read_text() + " ")
    project.tag(relative_to=project.root)
    explained = lineage("explain", project.entity("Venn"), project / "out")
    assert explained["model"]["corpora"] == [] and explained["in_training_data"]["answer"] == "unknown"


def test_replay_extracts_and_tags_again(project, original, lineage, monkeypatch):
    entity = project.entity("Quill")
    replayed = lineage("verify", project / "out", "--replay", entity)["replay"]
    assert replayed["same_text"] and replayed["same"] and not replayed["lost"] + replayed["gained"]
    monkeypatch.setattr("spanmill.taggers.crf.tagger.Tagger.tag", lambda _, sentences: [()] * len(sentences))
    differing = lineage("verify", project / "out", "--replay", "minutes.pdf", status=1)["replay"]
    assert len(differing["lost"]) == replayed["same"]


def test_hub_weights_are_checked_in_the_cache(hub_model, write, lineage, tmp_path, monkeypatch):
    repository, commit = tmp_path / "hub/models--own--tiny", "a" * 40
    for file in hub_model.iterdir():
        blob = write(file.read_bytes(), repository / "blobs" / hashlib.sha256(file.read_bytes()).hexdigest())
        (repository / "snapshots" / commit).mkdir(parents=True, exist_ok=True)
        (repository / "snapshots" / commit / file.name).symlink_to(blob)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub")), monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    spanmill.tag(write(FLEW), f"own/tiny@{commit}", tmp_path / "out", workers=1, exact=True)
    entity = next(iter(spanmill.find("Venn", tmp_path / "out", mentions=True).mentions)).entity_id
    explained = lineage("explain", entity, tmp_path / "out")
    assert explained["model"]["bases"] == [{"name": "own/tiny", "revision": commit, "files": {}}]
    assert explained["precision"] is None and explained["in_training_data"]["answer"] == "unknown"
    flip(weights := repository / "snapshots" / commit / "model.safetensors")
    assert paths(lineage("verify", tmp_path / "out", status=1)["changed"]) == [str(weights)]


@pytest.mark.parametrize("folder", ["out", "model"])
def test_a_folder_that_has_lost_its_record_fails(project, lineage, folder):
    (record := project / folder / "lineage.json").unlink()
    assert paths(lineage("verify", project.root, status=1)["missing"]) == [str(record)]


def test_a_model_that_was_trained_again_is_told_from_a_damaged_one(project, lineage):
    spanmill.train(project / "news", "crf", project / "model", settings={"iterations": 3}, threads=1)
    flip(project / "model/manifest.json")
    notes = {link["path"]: link["note"] for link in lineage("verify", project / "out", status=1)["changed"]}
    assert "Tag again" in notes[str(project / "model/crf.safetensors")]
    assert not notes[str(project / "model/manifest.json")]


def test_a_tagged_document_is_used_by_its_archive(project, lineage, write):
    sha256 = hashlib.sha256(FLEW.encode()).hexdigest()
    for what in (project / "in/box.zip", project / "in", sha256[:12]):
        assert [use["folder"] for use in lineage("uses", what, project.root)] == [str(project / "out")]
    assert lineage("uses", write("Never tagged."), project.root) == []


def test_find_names_a_shard_that_has_lost_a_column(project):
    shard = min((project / "out/entities").iterdir())
    pq.write_table(pq.read_table(shard).rename_columns({"text": "test"}), shard)
    with pytest.raises(SpanmillError, match=f"{shard.name}: cannot be read"):
        spanmill.find("Venn", project / "out")


def test_a_users_file_named_like_ours_is_no_lost_archive(project, lineage):
    (project / "in/archive.json").write_text('[{"text": "Old news."}]')
    assert lineage("verify", project.root)["missing"] == []


def test_a_damaged_table_of_sources_is_named(project, cli):
    (table,) = (project / "out/sources").iterdir()
    table.write_text("not Parquet at all")
    for question in (("uses", project / "in"), ("explain", project.entity("Venn"))):
        assert f"{table}: cannot be read" in cli("lineage", *question, project / "out", status=1).stderr
