from collections import Counter
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spanmill.corpora.made import marked
from spanmill.errors import SpanmillError
from spanmill.files import write_json
from spanmill.formats.parquet import write_table
from spanmill.lineage.stages import Stages
from spanmill.lowresource.sampling import k_shot, shuffled
from spanmill.params import parse_params
from spanmill.parsing import write_yaml
from spanmill.scaffold import init_workspace, study_workspace
from spanmill.spans import Sentence, Span
from spanmill.stages import curve, fetch, normalize, stamp, train
from spanmill.stages.report import gather
from spanmill.tables import Examples
from spanmill.validation.statistics import corpus_statistics
from spanmill.workspace import Workspace
from tasks.graph import plan_stages

CRF = {"corpus": "news", "tagger": "crf"}


def params(root, **sections):
    return {
        "study": {"name": "few", "title": "Few"},
        "training": {"seeds": [1, 2], "threads": 1},
        "corpora": {"news": {"path": str(root / "data/sample/news")}},
        "taggers": {"crf": {"family": "crf", "iterations": 10}, "hmm": {"family": "hmm"}},
        "cells": {},
    } | sections


@pytest.fixture
def study(root, news, tmp_path):
    """Writes params.yaml, and runs the stages before a curve's."""

    def prepare(**sections):
        write_yaml(tmp_path / "params.yaml", params(root, **sections))
        stamp.run(workspace := Workspace(tmp_path))
        if not workspace.bio("news").exists():
            fetch.run(workspace, "news")
            normalize.run(workspace, "news")
            write_json(
                workspace.validation("news"), {k: asdict(v) for k, v in corpus_statistics(news).items()}
            )
        return workspace

    return prepare


@pytest.fixture
def trained(monkeypatch):
    """The arguments and the result of each training."""
    calls, real = [], curve.train_tagger

    def spy(*arguments):
        calls.append((*arguments, real(*arguments)))
        return calls[-1][-1]

    monkeypatch.setattr(curve, "train_tagger", spy)
    return calls


def texts(examples):
    return {tuple(sentence.tokens) for sentence in examples.sentences()}


@given(st.lists(st.lists(st.sampled_from("ABC"), max_size=3), max_size=25), st.integers(1, 4))
def test_k_shot_has_enough_of_each_type_and_stops_there(labels, k):
    spans = [[Span(n, n + 1, label) for n, label in enumerate(row)] for row in labels]
    rows, held = k_shot(spans, shuffled(len(spans), 1), k), Counter()
    for row in rows:
        assert any(held[label] < k for label in labels[row])
        held.update(labels[row])
    assert len(set(rows)) == len(rows)
    assert all(held[label] >= min(k, n) for label, n in Counter(x for row in labels for x in row).items())


def test_samples_are_nested_and_paired_and_nothing_is_chosen_on_validation(study, trained, news):
    sizes = {"sizes": [10, 30]}
    workspace = study(
        curves={
            "a": CRF | sizes,
            "b": CRF | sizes | {"tagger": "hmm"},
            "c": CRF | sizes | {"choice": "suggest"},
        }
    )
    for name in "abc":
        curve.run(workspace, name)
    samples = [texts(sample) for _, sample, *_ in trained]
    a, b, c = samples[:4], samples[4:8], samples[8:]
    assert a == b and a[0] < a[1] and a[2] < a[3] and a[0] != a[2]
    assert c[0] == a[0] and c[0] < c[1] != a[1] and len(c[1]) == 30
    assert [(len(validation), run.seed) for _, _, validation, run, _ in trained[:4]] == [
        (0, 1),
        (0, 1),
        (0, 2),
        (0, 2),
    ]
    point, (_, sample, _, _, tagger) = gather(workspace).curves[0].points[1], trained[1]
    pairs = list(zip(news["test"].spans(), tagger.tag(news["test"].sentences())))
    correct, total = sum(len({*g} & {*p}) for g, p in pairs), sum(len(g) + len(p) for g, p in pairs)
    assert point.micro_f1 == pytest.approx(200 * correct / total) and correct
    assert (point.sentences, point.words) == (30, len(sample.words()))


def test_only_new_points_are_trained_and_old_results_never_pass_for_new(study, trained, tmp_path):
    curve.run(study(curves={"a": CRF | {"sizes": ["2-shot"]}}), "a")
    curves = {"a": CRF | {"sizes": ["2-shot", 20]}, "b": CRF | {"tagger": "hmm", "sizes": [20]}}
    workspace = study(curves=curves)
    assert [one.absence for one in gather(workspace).curves] == ["out of date", "not run"]
    curve.run(workspace, "a")
    on_test = gather(workspace).curves[0].points
    assert len(trained) == len(on_test) == 4
    workspace = study(curves=curves, study={"name": "few", "title": "Few", "curve_split": "validation"})
    assert gather(workspace).curves[0].absence == "out of date"
    curve.run(workspace, "a")
    assert len(trained) == 8 and gather(workspace).curves[0].points != on_test
    assert not (tmp_path / "models").exists() and len(list(workspace.state.rglob("*.*"))) == 4


def test_an_interrupted_loop_resumes_with_the_same_sentences(study, trained):
    workspace = study(curves={"a": CRF | {"sizes": [10, 20, 30], "choice": "suggest"}})
    curve.run(workspace, "a")
    whole = workspace.curve("a").read_bytes()
    for path in workspace.state.rglob("*.json"):
        if '"size": "30"' in path.read_text():
            path.unlink()
    curve.run(workspace, "a")
    assert workspace.curve("a").read_bytes() == whole and len(trained) == 6 + 2


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"sizes": ["5shot"]}, "'5shot' is no size"),
        ({"sizes": [50, 20]}, "smallest to the largest"),
        ({"sizes": [0]}, "Remove the size 0"),
        ({"sizes": [50], "choice": "suggest"}, "two or more numbers"),
        ({"sizes": [50], "corpus": "new"}, "Did you mean 'news'"),
    ],
)
def test_a_faulty_curve_is_refused_with_its_place(root, row, message):
    with pytest.raises(SpanmillError, match=rf"curves\.a: .*{message}"):
        parse_params(params(root, curves={"a": CRF | row}), root)


def test_unlabelled_sentences_are_the_rest_of_train_and_size_0_gets_the_types(study, trained, news):
    pairs = zip(news["train"].sentences(), news["train"].spans())
    terms = sorted({" ".join(sentence.tokens[s.start : s.end]) for sentence, spans in pairs for s in spans})
    taggers = {"seeds": {"family": "seeds", "seeds": {"PER": terms}}}
    row = {"corpus": "news", "tagger": "seeds", "sizes": [0, 150], "unlabelled": 60}
    curve.run(study(taggers=taggers, curves={"a": row}), "a")
    (_, nothing, _, first, _), (_, sample, _, second, _) = trained[:2]
    assert not nothing and len(first.unlabelled) == 60
    assert sorted(first.descriptions) == list(news["train"].span_array.counts())
    rest = texts(news["train"]) - texts(sample) - texts(news["test"]) - texts(news["validation"])
    assert {tuple(sentence.tokens) for sentence in second.unlabelled} == rest


def test_no_point_reads_a_made_row_or_a_held_out_sentence_in_other_letters(study, trained, news):
    workspace = study(
        taggers={"taught": {"family": "crf", "iterations": 3, "self_training": {}}},
        curves={"a": {"corpus": "news", "tagger": "taught", "sizes": [100]}},
    )
    shouted = [Sentence([token.upper() for token in s.tokens]) for s in news["test"].sentences()]
    made = marked(
        Examples.of([Sentence(["made", str(n)]) for n in range(100)]),
        ["tokens"] * 100,
        news["train"].take(range(100)),
    )
    path = workspace.bio("news") / "train.parquet"
    write_table(Examples.concatenate([news["train"], Examples.of(shouted), made]).table, path)
    curve.run(workspace, "a")
    for _, sample, _, run, _ in trained:
        assert not texts(sample) & texts(made)
        assert run.unlabelled and {tuple(s.tokens) for s in run.unlabelled} <= texts(news["train"])


def test_a_transfer_starts_from_the_current_model_of_its_seed(study, trained, encoders):
    tiny = {"family": "transformer", "encoder": encoders["bert"], "epochs": 1, "min_updates": 0}
    cell = {"corpus": "news", "tagger": "source"}
    sections = {
        "cells": {"source": cell},
        "transfer_curves": {
            "a": {"corpus": "news", "tagger": "tiny", "sizes": [10], "start_from": dict(cell)}
        },
    }
    workspace = study(taggers={"source": tiny, "tiny": dict(tiny)}, **sections)
    train.run(workspace, workspace.params.cells["source"])
    curve.run(workspace, "a")
    model = workspace.root / "models/news/source"
    assert [spec.settings.start_from for spec, *_ in trained] == [str(model), str(model / "seeds/2")]
    (made,) = Stages(workspace).transfer_curve("a")
    assert sorted(made.artifacts[key].kind for key in made.subject.parents) == ["corpus", "model", "model"]
    assert [(one.tagger, one.absence) for one in gather(workspace).curves] == [("tiny@news", None)]
    workspace = study(taggers={"source": tiny | {"epochs": 2}, "tiny": tiny}, **sections)
    assert gather(workspace).curves[0].absence == "out of date"
    with pytest.raises(SpanmillError, match="this model is out of date"):
        curve.run(workspace, "a")
    with pytest.raises(SpanmillError, match=r"a cell writes .* under `transfer_curves`"):
        study(taggers={"source": tiny, "tiny": tiny | {"start_from": str(model)}}, **sections)


def test_dvc_trains_the_source_of_a_presets_transfer_first(tmp_path):
    init_workspace(tmp_path)
    (tmp_path / "studies/own.yaml").write_text(
        "title: Own\ncorpora: [sample_news, sample_campus]\ncurves:\n  - {tagger: crf, sizes: [9]}\n"
        "  - {tagger: minilm, sizes: [9], corpora: [sample_news], start_from: {corpus: fin, tagger: minilm}}"
    )
    stages = {
        stage.name: stage.upstream for stage in plan_stages(study_workspace(Workspace(tmp_path), "own", None))
    }
    transfer = "transfer_curve@sample_news-minilm-from-fin"
    assert "train@fin-minilm" in stages[transfer]
    curves = {name for name in stages if "curve@" in name}
    assert curves == {transfer, "curve@sample_news-crf", "curve@sample_campus-crf"} and curves < set(
        stages["report"]
    )
