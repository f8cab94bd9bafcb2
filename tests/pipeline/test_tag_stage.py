"""The stage that tags an archive, under plain DVC."""

import pyarrow.parquet as pq
import yaml

from spanmill.files import digest


def test_only_new_documents_are_tagged_and_no_model_is_retrained(new_study):
    study = new_study(taggers=("crf",))
    documents, out = study.root / "data/sample/documents", study.root / "data/tagged/sample"
    study.call("dvc repro tag@sample")
    rows = pq.read_table(out / "documents")
    files = {f"data/sample/documents/{path.name}" for path in documents.iterdir()}
    assert set(rows["file"].to_pylist()) == files and set(rows["status"].to_pylist()) == {"tagged"}
    assert str(study.root) not in (out / "lineage.json").read_text()
    before = {path: digest(path) for path in out.glob("[de]*/*.parquet")}

    (documents / "new.txt").write_text("The council met on Monday.")
    study.edit("code/spanmill/archive/shards.py", "\ndef gather", "\n# edited\ndef gather")
    output = study.call("dvc repro tag@sample")
    assert "Running stage 'tag@sample'" in output and "Running stage 'train" not in output
    assert {path: digest(path) for path in before} == before
    [added] = set((out / "documents").iterdir()) - set(before)
    assert pq.read_table(added)["source"].to_pylist() == ["data/sample/documents/new.txt"]


def test_a_study_needs_no_archives(new_study):
    study = new_study(taggers=("tiny",))
    assert "archives" not in yaml.safe_load((study.root / "params.yaml").read_text())
    stages = study.call("dvc stage list --name-only").split()
    assert "report" in stages and not [stage for stage in stages if stage.startswith("tag")]
