import json

import pytest
import torch
import transformers as hf

import spanmill
from spanmill import Sentence, Span
from spanmill.models.backends import open_tagger
from spanmill.models.origin import find_model
from spanmill.scoring.scores import score_spans
from spanmill.spans import FRAGMENT, SpanArray, bounds_of
from spanmill.taggers.hub.settings import Settings
from spanmill.taggers.hub.tagger import Tagger
from spanmill.words import locate
from tests.taggers.contract import Contract


class TestContract(Contract):
    @pytest.fixture(scope="class")
    @classmethod
    def row(cls, hub_model):
        return {"family": "hub", "model": str(hub_model)}


@pytest.fixture(scope="module")
def erratic(encoders, tmp_path_factory):
    """An untrained head, whose pieces disagree all the time."""
    torch.manual_seed(0)
    folder, tags = tmp_path_factory.mktemp("erratic"), dict(enumerate(["O", "B-A", "I-A", "B-B", "I-B"]))
    hf.AutoModelForTokenClassification.from_pretrained(encoders["bert"], id2label=tags).save_pretrained(
        folder
    )
    hf.AutoTokenizer.from_pretrained(encoders["bert"]).save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize("aggregation", ["simple", "first", "average", "max"])
def test_aggregation_is_that_of_the_pipeline(aggregation, erratic, news):
    sentences = [[*s.tokens[:8], "Pau-Orthez", "unheardof"] for s in news["test"].sentences()[:30]]
    tagger = Tagger.ready_made(Settings(model=erratic, aggregation=aggregation), 1)
    found = tagger.tag([*map(Sentence, sentences), Sentence([]), Sentence([""])])
    pipeline = hf.pipeline("ner", erratic, aggregation_strategy=aggregation, device="cpu")
    for tokens, spans in zip(sentences, found):
        offsets, expected = locate(tokens, " ".join(tokens)), []
        for e in pipeline(" ".join(tokens)):
            covered = [n for n, (start, end) in enumerate(offsets) if start < e["end"] and e["start"] < end]
            whole = (offsets[covered[0]][0], offsets[covered[-1]][1]) == (e["start"], e["end"])
            expected.append(Span(covered[0], covered[-1] + 1, e["entity_group"] if whole else FRAGMENT))
        assert sorted(spans) == sorted(expected)
    assert {span.label for spans in found for span in spans} == {"A", "B", FRAGMENT}


def test_a_fragment_is_a_mistake_but_no_type():
    gold, found = [Span(0, 1, "A")], [Span(0, 1, "A"), Span(1, 2, FRAGMENT), Span(1, 2, FRAGMENT)]
    scores = score_spans(*(SpanArray.from_spans([spans], bounds_of([2])) for spans in (gold, found)))
    assert (scores.micro.f1, scores.macro.f1) == (50, 100)


def test_a_label_map_renames_and_drops_on_every_back_end(train_tiny, hub_model, news, texts):
    folder = train_tiny(
        family="hub", model=str(hub_model), labels={"ORG": "LOC", "PER": "O", "EVENT": "other"}
    )
    plain = spanmill.load(hub_model, exact=True).tag(texts)
    expected = [[(e.start, "LOC") for e in found if e.label in ("ORG", "LOC")] for found in plain]
    assert [
        [(e.start, e.label) for e in found] for found in spanmill.load(folder, exact=True).tag(texts)
    ] == expected
    assert {
        span.label
        for spans in open_tagger(find_model(folder), "int8", 1).tag(news["test"].sentences())
        for span in spans
    } == {"LOC"}


def test_evaluate_takes_a_label_map(cli, hub_model, root):
    arguments = "evaluate", hub_model, root / "data/sample/news", "--json", "--map"
    mapped = cli(*arguments, "PER=O")
    assert (
        json.loads(mapped.stdout)["types"]["PER"]["predicted"] == 0
        and "PER mentions dropped" in mapped.stderr
    )
    assert "Did you mean 'PER'" in cli(*arguments, "PERS=O", status=1).stderr
    assert "Did you mean 'LOC'" in cli(*arguments, "PER=LOCK", status=1).stderr
