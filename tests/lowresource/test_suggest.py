import json
import random
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import spanmill
from spanmill.archive.extractors import extract
from spanmill.archive.items import Item
from spanmill.chain import Chains
from spanmill.errors import SpanmillError
from spanmill.lowresource.active import choose
from spanmill.lowresource.pool import draw_pool
from spanmill.spans import Sentence, SpanArray, bounds_of
from spanmill.words import spelling

PAGES = {
    "a.txt": "Orla Venn sailed to Kessock.  The quay\r\nwas shut by Halden. 🙂 Nobody told Ivo Brandt.\n",
    "b.html": "<p>ORLA VENN sailed to  Kessock!</p><p>Rain fell on Tarn Bridge all week.</p><p>* * *</p>",
}


class Doubter:
    """As sure of a sentence as its first word says."""

    def tag(self, sentences):
        return [() for _ in sentences]

    def weigh(self, sentences):
        spans = SpanArray.from_spans(self.tag(sentences), bounds_of(len(s.tokens) for s in sentences))
        return Chains(spans, np.array([int(s.tokens[0]) / 10 for s in sentences]))


@pytest.fixture
def documents(write):
    for name, content in PAGES.items():
        path = write(content, f"documents/{name}")
    return path.parent


SENTENCES = st.lists(
    st.builds(
        lambda n, rest: [str(n), *rest], st.integers(0, 9), st.lists(st.sampled_from("abcde"), max_size=4)
    ),
    max_size=12,
)


@given(SENTENCES, SENTENCES)
def test_each_choice_is_the_best_that_is_left(pool, labelled):
    def value(words, seen):
        worth = [np.log1p(sum(w in s for s in pool)) / 2 ** sum(w in s for s in seen) for w in set(words)]
        return (1 - int(words[0]) / 10) * sum(worth) / len(words)

    seen = list(labelled)
    for place in choose(Doubter(), list(map(Sentence, pool)), list(map(Sentence, labelled)), len(pool)):
        assert pool[place] not in seen
        assert value(pool[place], seen) == pytest.approx(max(value(s, seen) for s in pool if s not in seen))
        seen.append(pool[place])
    assert all(words in seen for words in pool)


def test_the_pool_is_the_same_in_any_order_and_its_memory_is_bounded():
    pages = [(f"page {n}", f"Ship {n} is in. Ship {n % 7} is out.") for n in range(3000)]
    tracemalloc.start()
    pool = draw_pool(pages, set(), 20, 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000  # all of them take 900,000
    everything = draw_pool(random.Random(0).sample(pages, len(pages)), set(), 10_000, 1)
    assert len(everything) == 3007 and [c.text for c in everything[:20]] == [c.text for c in pool]


def test_suggestions_are_distinct_and_lie_where_they_say(crf_model, documents):
    found = spanmill.suggest(crf_model, documents, 10)
    page = extract(Item("", "html", PAGES["b.html"].encode())).text
    text_of = {str(documents / "a.txt"): PAGES["a.txt"], str(documents / "b.html"): page}
    assert len(found) == len({spelling(s.text) for s in found}) == 4
    assert [s.entities for s in found] == spanmill.load(crf_model).tag([s.text for s in found])
    for s in found:
        assert text_of[s.source][s.start : s.end].replace("\r\n", "  ") == s.text


def test_what_is_labelled_or_waiting_is_not_suggested(crf_model, documents, write, tmp_path):
    (documents / "b.html").unlink()
    tokens = write("orla B-PER\nvenn I-PER\nsailed O\n\nto O\nkessock B-LOC\n", "done.conll")
    paragraph = write([{"text": "Nobody told Ivo Brandt. Rain fell on Tarn Bridge all week.", "spans": []}])
    (left,) = spanmill.suggest(crf_model, documents, exclude=[tokens, paragraph], out=tmp_path / "1.json")
    assert left.text.startswith("The quay")
    with pytest.raises(SpanmillError, match="no sentence that is still to be labelled"):
        spanmill.suggest(crf_model, documents, exclude=[tokens, paragraph, tmp_path / "1.json"])
    with pytest.raises(SpanmillError, match="already there"):
        spanmill.suggest(crf_model, documents, out=tmp_path / "1.json")


def test_a_model_without_confidences_goes_by_variety(cli, train_tiny, documents):
    result = cli("suggest", train_tiny(family="rules"), documents / "a.txt", "-n", 2)
    assert "variety alone" in result.stderr and len(json.loads(result.stdout)) == 2


def first_words(examples):
    return [
        (s.doc_id, s.tokens[span.start], span.label)
        for s, (span,) in zip(examples.sentences(), examples.spans())
    ]


def test_label_studio_gives_back_only_what_somebody_submitted(cli, crf_model, documents, write, tmp_path):
    cli("suggest", crf_model, documents / "a.txt", "--out", tmp_path / "tasks.json")
    with pytest.raises(SpanmillError, match="only predictions"):
        spanmill.read(tmp_path / "tasks.json")
    tasks = json.loads((tmp_path / "tasks.json").read_text())
    data = (corrected := next(task for task in tasks if task["data"]["start"] == 0))["data"]
    copied, _ = (task for task in tasks if task is not corrected)
    value = {"start": 0, "end": 4, "text": "Orla", "labels": ["SHIP"]}
    copy = {"result": copied["predictions"][0]["result"], "parent_prediction": 7, "lead_time": None}
    corrected["annotations"] = [
        {"result": [{"type": "labels", "value": value}], "parent_prediction": 6, "lead_time": 3.2}
    ]
    copied["annotations"] = [copy]
    flat = [
        data | {"label": [value], "annotation_id": 1, "lead_time": 3.2},
        copied["data"]
        | {"label": [r["value"] for r in copy["result"]], "annotation_id": 2, "lead_time": None},
    ]
    for export in (tasks, flat):
        back = spanmill.read(write(json.dumps(export), "export.json"))
        assert first_words(back) == [(f"{documents / 'a.txt'}:0-28", "Orla", "SHIP")]


def test_of_successive_exports_the_last_saved_annotation_counts(write, tmp_path):
    def task(number, name, label, day, who=1):
        result = [{"type": "labels", "value": {"start": 0, "end": len(name), "labels": [label]}}]
        annotation = {"result": result, "completed_by": who, "updated_at": f"2026-03-0{day}T10:00:00Z"}
        return {"id": number, "data": {"text": f"{name} is near."}, "annotations": [annotation]}

    same = task(1, "Kessock", "LOC", 1)
    write(json.dumps([same, task(2, "Halden", "LOC", 1)]), "train/old.json")
    write(json.dumps([same, task(2, "Halden", "PER", 2), task(3, "Orla", "PER", 2)]), "train/new.json")
    write(json.dumps([task(1, "Kessock", "ORG", 3, who=2)]), "train/colleague.json")
    read = spanmill.read(tmp_path)
    found = sorted(
        (sentence.tokens[0], spans[0].label) for sentence, spans in zip(read.sentences(), read.spans())
    )
    assert found == [("Halden", "PER"), ("Kessock", "LOC"), ("Kessock", "ORG"), ("Orla", "PER")]
    assert sum(read.ledger.counts("left out").values()) == 2


def test_doccano_gives_back_unchanged_labels_only_on_the_users_word(
    cli, crf_model, documents, write, tmp_path
):
    cli("suggest", crf_model, documents / "a.txt", "--out", tmp_path / "tasks.jsonl")
    with pytest.raises(SpanmillError, match="still the model's"):
        spanmill.read(tmp_path / "tasks.jsonl")
    tasks = list(map(json.loads, (tmp_path / "tasks.jsonl").read_text().splitlines()))
    assert any(task["label"] for task in tasks)
    changed = [
        t | {"id": n, "label": t["label"][::-1] if t["start"] else [[0, 4, "SHIP"]]}
        for n, t in enumerate(tasks)
    ]
    export = write(changed, "admin.jsonl")
    assert first_words(spanmill.read(export)) == [(f"{documents / 'a.txt'}:0-28", "Orla", "SHIP")]
    assert len(spanmill.read(export, assume_complete=True)) == 3
