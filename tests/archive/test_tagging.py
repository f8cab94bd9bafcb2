"""Whole runs: what they write, and what the next run does."""

import json
import os

import datasets
import polars as pl
import pyarrow.parquet as pq
import pytest

import spanmill
from spanmill import SpanmillError
from spanmill.archive.listing import Listing
from spanmill.archive.store import Store
from spanmill.models.texts import sentences_of
from spanmill.words import Style

FLEW, MET = "Mayor Orla Venn flew to Lisbon on Friday.", "Tam Quill met the board in Alderwick."


@pytest.fixture
def tag(crf_model, tmp_path):
    def run(documents=tmp_path / "in", model=crf_model, **choices):
        return spanmill.tag(
            documents, model, tmp_path / "out", **{"workers": 1, "relative_to": tmp_path} | choices
        )

    return run


@pytest.fixture
def stored(tables, tmp_path):
    """The text, or else the status, of each source."""
    return lambda: {row["source"]: row["text"] or row["status"] for row in tables(tmp_path / "out")[0]}


def test_a_mixed_archive_is_accounted_for(mixed, hub_model, cli, tables, tmp_path):
    summary = json.loads(cli("tag", mixed, "--model", hub_model, "--out", tmp_path / "out", "--json").stdout)
    documents, entities = tables(tmp_path / "out")
    counts = [summary[key] for key in ("found", "tagged", "no_text", "skipped", "failed")]
    assert counts == [22, 18, 1, 1, 2] and len(documents) == 22 and summary["entities"] == len(entities) > 18
    by_name = {row["source"].removeprefix(f"{mixed}/"): row for row in documents}
    assert by_name["scanned.pdf"]["status"] == "no_text" and "OCR" in by_name["scanned.pdf"]["reason"]
    assert all(row["reason"] for row in documents if row["status"] != "tagged")
    assert by_name["note.txt"]["text"].encode() == (mixed / "note.txt").read_bytes()
    assert {row["page"] for row in entities if row["source"].endswith("report.pdf")} == {1, 2}
    assert {row["page"] for row in entities if not row["source"].endswith(".pdf")} == {None}
    assert all(0 < row["score"] <= 1 for row in entities)


def test_rows_are_what_the_model_finds_whatever_the_workers_and_shards(
    crf_model, texts, write, tables, tmp_path
):
    for number, text in enumerate(texts):
        write(text, f"in/{number:03d}.txt")
    spanmill.tag(tmp_path / "in", crf_model, tmp_path / "a", workers=1)
    spanmill.tag(tmp_path / "in", crf_model, tmp_path / "b", workers=2, shard_size=3)
    expected = [(e.start, e.end, e.label) for found in spanmill.load(crf_model).tag(texts) for e in found]
    assert [(row["start"], row["end"], row["label"]) for row in tables(tmp_path / "a")[1]] == expected
    assert tables(tmp_path / "a") == tables(tmp_path / "b")


def test_only_new_bytes_are_tagged_again(tag, write, stored, tmp_path):
    same, changed = write(FLEW, "in/same.txt"), write("Orla Venn left.", "in/changed.txt")
    tag()
    files = sorted((tmp_path / "out").glob("*/*.parquet"))
    os.utime(same, (1, 1))
    assert tag().words == 0 and sorted((tmp_path / "out").glob("*/*.parquet")) == files
    before = changed.stat()
    changed.write_text("Tam Quill left.")
    os.utime(changed, ns=(before.st_atime_ns, before.st_mtime_ns))
    summary = tag()
    assert (summary.unchanged, summary.words) == (1, 4)
    assert stored() == {"in/same.txt": FLEW, "in/changed.txt": "Tam Quill left."}


def test_another_model_tags_everything_again(tag, write, train_tiny, tables, tmp_path):
    write(FLEW, "in/a.txt")
    first, old = tag(), tables(tmp_path / "out")[1]
    assert tag(model=train_tiny(family="crf", iterations=20)).words == first.words
    assert old and not {row["entity_id"] for row in old} & {
        r["entity_id"] for r in tables(tmp_path / "out")[1]
    }


def test_the_same_bytes_are_two_documents_tagged_once(tag, crf_model, write, tables, tmp_path):
    for name in "ab":
        write(FLEW, f"in/{name}.txt")
    assert tag().words == 9
    write(FLEW, "in/c.txt")
    summary, (_, entities) = tag(), tables(tmp_path / "out")
    assert (summary.words, summary.copied, summary.tagged) == (0, 1, 3)
    spanmill.tag(tmp_path / "in/c.txt", crf_model, tmp_path / "alone", relative_to=tmp_path)
    assert [row for row in entities if row["source"] == "in/c.txt"] == tables(tmp_path / "alone")[1] != []


def test_a_vanished_file_keeps_its_rows_until_its_folder_is_pruned(tag, write, stored, tmp_path):
    gone, elsewhere = write(FLEW, "in/gone.txt"), write(MET, "in2/other.txt")
    tag([tmp_path / "in", tmp_path / "in2"])
    gone.unlink()
    elsewhere.unlink()
    assert tag().found == 0 and len(stored()) == 2
    assert tag(prune=True).removed == 1 and stored() == {"in2/other.txt": MET}
    tag(tmp_path / "in2", prune=True)
    assert stored() == {}


def test_a_changed_container_replaces_all_its_rows_but_a_broken_one_loses_none(tag, write, build, stored):
    write([{"text": FLEW}, {"text": MET}], "in/rows.jsonl")
    write(whole := build.zip({"a.txt": "Orla left."}), "in/box.zip")
    tag()
    write([{"text": MET}], "in/rows.jsonl")
    write(whole[:-30], "in/box.zip")
    assert tag().words == 0
    assert stored() == {"in/rows.jsonl!/1": MET, "in/box.zip": "failed", "in/box.zip!/a.txt": "Orla left."}
    write(whole, "in/box.zip")
    assert tag().words == 0 and stored() == {"in/rows.jsonl!/1": MET, "in/box.zip!/a.txt": "Orla left."}


def test_a_file_that_cannot_be_read_for_now_keeps_its_rows(tag, write, stored, tmp_path):
    target = write(FLEW, "share/a.txt")
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.txt").symlink_to(target)
    tag()
    target.unlink()
    summary = tag(prune=True)
    assert (summary.found, summary.failed) == (1, 1) and stored() == {"in/a.txt": FLEW}


def test_odd_entries_of_a_folder(tag, write, stored, tmp_path):
    write(FLEW, os.fsdecode(b"in/caf\xe9.txt"))
    write(MET, "in/.Sent/1")
    write(MET, "in/.git/HEAD")
    write([{"id": 7, "text": text} for text in "abc"], "in/twins.jsonl")
    os.mkfifo(tmp_path / "in/pipe.txt")
    (tmp_path / "in/loop").symlink_to(tmp_path / "in")
    tag([tmp_path / "in", tmp_path / "in/twins.jsonl"], id_column="id")
    twins = {"in/twins.jsonl!/7": "a", "in/twins.jsonl!/7 (2)": "b", "in/twins.jsonl!/7 (3)": "c"}
    assert stored() == {"in/caf\\udce9.txt": FLEW, "in/.Sent/1": MET, "in/pipe.txt": "skipped", **twins}


def test_the_output_is_never_input_and_other_folders_are_never_output(crf_model, write, tmp_path):
    write(FLEW, "in/a.txt")
    for _ in range(2):
        assert spanmill.tag(tmp_path / "in", crf_model, tmp_path / "in/out").found == 1
    for documents, out, cause in [
        ("in/out", "in", "in the output folder"),
        ("in/out/entities", "in/a.txt", "something other"),
        ("nowhere", "out", "no such file"),
    ]:
        with pytest.raises(SpanmillError, match=cause):
            spanmill.tag(tmp_path / documents, crf_model, tmp_path / out)


def test_a_data_set_in_memory(tag, stored):
    tag({"notes": datasets.Dataset.from_dict({"note": [FLEW, None]})}, text_column="note")
    assert stored() == {"notes!/1": FLEW, "notes!/2": "no_text"}


def test_an_estimate_is_near_the_run_and_writes_nothing(crf_model, texts, build, write, cli, tmp_path):
    for number in range(600):
        write(f"{number} " + texts[number % 30] * (1 + number % 5), f"in/{number}.txt")
    write(build.zip({f"{number}.txt": f"{number} {texts[0]}" for number in range(400)}), "in/more.zip")
    arguments = ["tag", tmp_path / "in", "--model", crf_model, "--out", tmp_path / "out", "--json"]
    projected = json.loads(cli(*arguments, "--estimate").stdout)
    assert not (tmp_path / "out").exists() and projected["sampled_documents"] < 400 and projected["hours"] > 0
    real = json.loads(cli(*arguments).stdout)
    for ours, theirs in [("documents", "found"), ("words", "words"), ("entities", "entities")]:
        assert projected[ours] == pytest.approx(real[theirs], rel=0.25)


def test_a_damaged_shard_is_named_with_the_remedy(tag, write, stored, tmp_path):
    write(FLEW, "in/a.txt")
    tag()
    (shard,) = (tmp_path / "out/entities").iterdir()
    shard.write_bytes(b"PAR1")
    with pytest.raises(SpanmillError, match=f"delete documents/{shard.name}"):
        tag()
    (tmp_path / "out/documents" / shard.name).unlink()
    assert tag().words == 9 and stored() == {"in/a.txt": FLEW}


def test_data_sets_without_names_keep_each_others_rows(tag, stored):
    tag(datasets.Dataset.from_dict({"text": [FLEW]}).with_format("pandas"))
    tag(datasets.Dataset.from_dict({"text": [MET]}))
    assert sorted(stored().values()) == [FLEW, MET]


def test_paths_and_rows_may_come_from_a_generator(tag, write, stored, tmp_path):
    write(FLEW, "in/a.txt")
    tag([(tmp_path / "in").glob("*.txt"), {"notes": iter([MET, {"text": FLEW}])}])
    assert stored() == {"in/a.txt": FLEW, "notes!/1": MET, "notes!/2": FLEW}


@pytest.mark.parametrize("documents", [{"a": FLEW}, pl.DataFrame({"text": [FLEW]}), b"in"])
def test_what_is_neither_paths_nor_rows_is_refused(tag, documents):
    with pytest.raises(SpanmillError, match="Give rows a name"):
        tag(documents)


def test_a_lower_limit_costs_no_rows(tag, write, build, stored):
    write(FLEW + " " * 1_000_000, "in/long.txt")
    write(build.zip({"inner.zip": build.zip({"a.txt": MET})}), "in/outer.zip")
    tag()
    before = stored()
    summary = tag(max_megabytes=1, max_depth=1)
    assert stored() == before and (summary.skipped, summary.removed) == (2, 0)
    assert tag().unchanged == 2


def test_one_output_names_sources_one_way(tag, write):
    write(FLEW, "in/a.txt")
    tag()
    with pytest.raises(SpanmillError, match="with --relative-to"):
        tag(relative_to=None)


def test_output_is_no_url(crf_model, write, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    refused = cli("tag", write(FLEW), "--model", crf_model, "--out", "s3://bucket/out", status=1)
    assert "not to a URL" in refused.stderr and not (tmp_path / "s3:").exists()


def test_the_summary_has_notes_and_no_lock_files(tag, write):
    write(f"Zoë: {FLEW}".encode("windows-1252"), "in/a.txt")
    write("\x09Tam", "in/~$letter.docx")
    summary = tag()
    assert summary.found == 1 and "windows-1252" in summary.causes[0].reason


@pytest.mark.parametrize("spelling", ["Zoe\u0308 Venn", "Zoë Ve\xadnn", "Zoë\n> > Venn"])
def test_a_name_is_shown_and_found_however_it_is_spelt(spelling, tag, write, tmp_path):
    text = f"> > On Friday the council heard from Mayor {spelling} about the bridge."
    (sentence,) = sentences_of([text], None, Style())
    assert "Mayor Zoë Venn about" in " ".join(sentence.tokens)
    write(text, "in/a.txt")
    tag()
    assert spanmill.find("zoë venn", tmp_path / "out", limit=0).documents[0].mentions == 1


@pytest.mark.parametrize("relative", [False, True])
def test_a_file_has_one_name_whether_it_or_a_linked_folder_is_given(relative, write, tmp_path):
    write(FLEW, "share/sub/a.txt")
    (project := tmp_path / "disk/project").mkdir(parents=True)
    (project / "inbox").symlink_to(tmp_path / "share")
    (tmp_path / "home").symlink_to(tmp_path / "disk")
    base, expected = (project, "inbox/sub/a.txt") if relative else (None, f"{project}/inbox/sub/a.txt")
    for above in (project, tmp_path / "home/project", tmp_path / "home/../disk/project"):
        for given in ("inbox", "inbox/sub", "inbox/sub/a.txt"):
            assert [file.name for file in Listing(above / given, project / "out", base).files()] == [expected]
    # The scheduled inbox lists its files first, and then tags those.
    arrived = [
        os.fsdecode(file.location) for file in Listing(project / "inbox", tmp_path / "share/o", None).files()
    ]
    assert [file.name for file in Listing(arrived, project / "out", base).files()] == [expected]


def test_pruning_a_folder_spares_what_is_above_it_or_remote(tag, write, stored, tmp_path):
    gone, near, far = (write(FLEW, name) for name in ("a/b/gone.txt", "a/near.txt", "c/far.txt"))
    tag([gone, near, far, {"s3://bucket/rows": [MET]}], relative_to=gone.parent)
    gone.unlink()
    for folder in (gone.parent, near.parent):
        tag(folder, relative_to=gone.parent, prune=True)
        assert set(stored()) == {"../near.txt", "../../c/far.txt", "s3://bucket/rows!/1"}


def test_damage_anywhere_in_a_shard_is_harmless_or_named(tag, write, tmp_path):
    write(FLEW, "in/a.txt")
    tag()
    (shard,) = (tmp_path / "out/documents").iterdir()
    whole, store = shard.read_bytes(), Store(tmp_path / "out")
    rows, named = store.read(shard.name), 0
    for at in range(0, len(whole) - pq.read_metadata(shard).serialized_size, 7):
        shard.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        try:
            assert store.read(shard.name) == rows
        except SpanmillError as error:
            named += f"delete documents/{shard.name}" in str(error)
    assert named > 20
    pq.write_table(rows.drop_columns("kind"), shard)
    with pytest.raises(SpanmillError, match="other columns"):
        tag()


@pytest.mark.parametrize("content", ["[]", "{}", '{"format_version": "2.1"}'])
def test_a_users_own_json_is_not_taken_for_ours(content, tag, write, tmp_path):
    own = write(content, "out/archive.json")
    with pytest.raises(SpanmillError, match="no tagged documents here"):
        tag(write(FLEW))
    assert list(own.parent.iterdir()) == [own]
    for name in ("manifest.json", "config.json"):
        with pytest.raises(SpanmillError):
            spanmill.load(write(content, f"{name}-model/{name}").parent)
