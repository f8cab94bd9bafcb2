from dataclasses import replace

from spanmill.files import read_json
from spanmill.scaffold import init_workspace
from spanmill.stages import fetch, normalize, predict, score, train
from spanmill.stages.report import _cell
from spanmill.workspace import Workspace


def test_scoring_an_old_model_again_does_not_make_it_current(tmp_path, write):
    init_workspace(tmp_path)
    workspace = Workspace(tmp_path)
    cell = workspace.params.cells["sample_news-crf"]
    for stamp in ("corpora/sample_news", "taggers/crf"):
        write("{}", f"data/stamps/{stamp}.json")
    for stage in (fetch, normalize):
        stage.run(workspace, cell.corpus)
    for stage in (train, predict, score):
        stage.run(workspace, cell)
    assert _cell(workspace, cell, True).seeds

    write((tmp_path / "params.yaml").read_text().replace("c2: 0.1", "c2: 0.5"), "params.yaml")
    edited = replace(workspace)
    for stage in (predict, score):
        stage.run(edited, cell)
    assert read_json(edited.scores(cell))["inputs"] != edited.inputs(cell)
    assert _cell(edited, cell, True).absence == "out of date"
