import pytest
import yaml
from filelock import FileLock

from spanmill.catalog import parse_tagger
from spanmill.errors import SpanmillError
from spanmill.report.survey import survey_scores
from spanmill.scaffold import init_workspace, study_workspace
from spanmill.stages import stamp
from spanmill.workspace import Workspace


@pytest.fixture
def base(tmp_path):
    init_workspace(tmp_path / "base")
    return Workspace(tmp_path / "base")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("training:", "trainig:", "unknown key 'trainig'. Did you mean 'training'"),
        ("threads: 1", "thread: 1", "training: unknown key 'thread'. Did you mean 'threads'"),
        ("    c1:", "    c11:", "taggers.crf: unknown key 'c11'. Did you mean 'c1'"),
        (
            "    licence:",
            "    license:",
            "corpora.sample_news: unknown key 'license'. Did you mean 'licence'",
        ),
        ("family: spacy", "family: spacey", "Did you mean 'spacy'"),
        ("tagger: minilm}", "tagger: mini-lm}", "unknown tagger 'mini-lm'. Did you mean 'minilm'"),
        ("{corpus: sample_news,", "{corpus: sample_new,", "Did you mean 'sample_news'"),
        ("corpora:\n", "corpora:\n  wnut17: {}\n", "Did you mean 'wnut2017'"),
        ("documents, model:", "documents, modle:", "archives.sample: unknown key 'modle'. Did you mean"),
        ("documents, model:", "documents, rules_mode: extend, model:", "`rules_mode` goes with `rules`"),
        ("path: data/sample/documents", "path: 's3://bucket/docs'", "DVC cannot watch s3://bucket/docs"),
        ("    c2: 0.1", "    grid: {c3: [1]}", "taggers.crf.grid: unknown key 'c3'"),
        ("    c2: 0.1", "    grid: {c2: [1, -1]}", "taggers.crf.grid: c2: Input should be greater"),
        ("    c2: 0.1", "    labels: {PER: person}", "only a ready-made model takes `labels`"),
        (
            "cells:",
            "transfers: {t: {corpus: sample_news, tagger: roberta, trained_on: sample_campus}}\ncells:",
            "transfers.t: it needs roberta on sample_campus",
        ),
        (
            "cells:",
            "ensembles: {e: {corpus: sample_news, tagger: crf, members: [minilm, spacy-sm]}}\ncells:",
            "ensembles.e: crf is the name of a tagger already",
        ),
        ("seeds: [1]", "seeds: [1, 1]", "a seed is listed twice"),
        ("    c2: 0.1", "    c2: -1", "taggers.crf: c2: Input should be greater than or equal to 0"),
        ("name: sample", "name: a;b", "study.name: String should match"),
        ("seeds: [1]", "seeds: [1", "not valid YAML"),
        ("    c2: 0.1", "    c2: 0.1\n    c2: 0.2", "duplicate key"),
    ],
)
def test_mistakes_are_named(base, old, new, message):
    path = base.root / "params.yaml"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(SpanmillError, match=message) as caught:
        _ = base.params
    assert str(path) in str(caught.value)


def test_every_preset_expands(base):
    for preset in (base.root / "studies").iterdir():
        params, listed = study_workspace(base, preset.stem, None).params, yaml.safe_load(preset.read_text())
        starts = {curve.start_from for curve in params.transfer_curves.values()}
        corpora = dict.fromkeys(listed.get("taggers", []), listed["corpora"])
        corpora |= {
            t: only["corpora"] for only in listed.get("only", []) for t in only["taggers"] if t in corpora
        }
        assert len(params.cells) == sum(map(len, corpora.values())) + len(starts)
        assert len(params.all_curves) == len(listed["corpora"]) * len(listed.get("curves", []))
        assert params.archives == {}


def test_some_taggers_of_a_preset_run_on_only_some_corpora(base):
    preset = (
        "title: Own\ncorpora: [fin, bc5cdr]\ntaggers: [hmm, crf]\nensembles: {vote: {members: [hmm, crf]}}\n"
        "only: [{taggers: [crf, vote], corpora: [fin], why: it is slow}]\n"
    )
    (base.root / "studies/own.yaml").write_text(preset)
    params = study_workspace(base, "own", None).params
    assert [*params.cells, *params.ensembles] == ["fin-hmm", "bc5cdr-hmm", "fin-crf", "fin-vote"]
    assert params.study.left_out == {"crf": "it is slow", "vote": "it is slow"}
    (base.root / "studies/own.yaml").write_text(preset.replace("[fin]", "[fim]"))
    with pytest.raises(SpanmillError, match="Did you mean 'fin'"):
        study_workspace(base, "own", None)


def test_the_paper_study_is_the_table_of_the_survey(base):
    params = study_workspace(base, "paper", None).params
    assert len(params.cells) == 110
    for corpus in params.corpora:
        assert survey_scores(corpus).keys() - {"gpt-4"} <= params.taggers.keys() and survey_scores(corpus)
    assert [len(params.tagger(name).points) for name in ("flair", "bert-cased")] == [12, 6]
    assert params.corpora["few_nerd"].train_sentences == 32_941


def test_every_missing_framework_is_named_before_anything_runs(base, monkeypatch):
    monkeypatch.setattr("spanmill.family.find_spec", lambda module: module == "torch")
    with pytest.raises(SpanmillError, match=r"pip install python-crfsuite.*pip install spacy.*transformers"):
        stamp.run(base)


def test_a_setting_that_is_given_leaves_the_grid(base):
    base.params.taggers["crf"]["grid"] = {"c1": [0, 1], "c2": [0, 1]}
    assert [point for point, _ in base.params.tagger("crf", {"c1": 2}).points] == [{"c2": 0}, {"c2": 1}]


def test_own_corpora_are_found_from_a_study_workspace(base, tmp_path):
    moved = study_workspace(base, "sample", tmp_path / "else" / "where")
    assert (moved.params.corpora["sample_news"].own_files(moved.root) / "train.conll").exists()
    archive = moved.params.archives["sample"]
    assert (moved.root / archive.path / "flood.txt").exists() and archive.model == "models/sample_news/crf"


def test_a_taggers_own_files_are_found_from_a_study_workspace(base):
    (base.root / "studies/own.yaml").write_text(
        "title: Own\ncorpora: [fin]\ntaggers: [flair, minilm]\nsettings:\n"
        "  flair: {embeddings: [words, 'vectors:data/sample']}\n  minilm: {encoder: data/sample}\n"
    )
    taggers = study_workspace(base, "own", None).params.taggers
    assert taggers["flair"]["embeddings"] == ["words", "vectors:../../data/sample"]
    assert taggers["minilm"]["encoder"] == "../../data/sample"


def test_a_preset_refreshes_its_workspace_unless_that_was_edited(base):
    preset = base.root / "studies/quick.yaml"
    study_workspace(base, "quick", None)
    preset.write_text(preset.read_text() + "training: {seeds: [4, 5]}\n")
    workspace = study_workspace(base, "quick", None)
    assert workspace.params.training.seeds == [4, 5]
    path = workspace.root / "params.yaml"
    path.write_text(path.read_text().replace("threads: 1", "threads: 3"))
    assert study_workspace(base, "quick", None).params.training.threads == 3


def test_a_changed_preset_leaves_a_running_study_as_it_is(base):
    running = study_workspace(base, "quick", None)
    preset = base.root / "studies/quick.yaml"
    preset.write_text(preset.read_text() + "training: {seeds: [4, 5]}\n")
    with FileLock(running.state / "run.lock"), pytest.raises(SpanmillError, match="another run is using"):
        study_workspace(base, "quick", None)
    assert Workspace(running.root).params.training.seeds == [1]


def test_folders_in_use_are_not_overwritten(base, write):
    mine = write("mine", "work/params.yaml")
    with pytest.raises(SpanmillError, match="already there"):
        init_workspace(mine.parent)
    with pytest.raises(SpanmillError, match="in use"):
        study_workspace(base, "quick", mine.parent)
    assert mine.read_text() == "mine"


def test_another_encoder_does_not_inherit_the_pinned_revision(base):
    assert base.params.tagger("minilm").settings.revision
    assert base.params.tagger("minilm", {"encoder": "owner/other"}).settings.revision is None


def test_a_local_encoder_is_stamped_by_its_content(base, write):
    path, weights = base.root / "params.yaml", write("old", "encoder/weights")
    path.write_text(path.read_text().replace("sentence-transformers/all-MiniLM-L6-v2", str(weights.parent)))
    stamps = set()
    for content in ("old", "new", "old"):
        weights.write_text(content)
        stamp.run(base)
        stamps.add(base.stamp("taggers", "minilm").read_text())
    assert len(stamps) == 2


def test_a_grid_asks_once_for_each_thing_that_its_points_need(monkeypatch):
    asked = []
    monkeypatch.setattr("spanmill.taggers.flair.settings.missing_environment", lambda: asked.append(1))
    grid = {"hidden_size": [8, 16, 32], "learning_rate": [0.1, 0.2], "embeddings": [["words"], ["flair:x"]]}
    spec = parse_tagger("flair", {"family": "flair", "grid": grid}, "")
    assert spec.obstacle() is None and (len(spec.points), len(asked)) == (12, 2) and spec.paths() == ["x"]
