from itertools import product

import pytest

from spanmill import Sentence, SpanmillError
from spanmill.runs import Run
from spanmill.taggers.seeds.settings import Settings
from spanmill.taggers.seeds.tagger import Tagger
from tests.taggers.contract import Contract

FRAMES = {
    "patients took {} daily": ["aspirin", "insulin", "heparin", "codeine"],
    "a dose of {} helped": ["aspirin", "insulin", "heparin", "codeine", "lithium"],
    "we flew to {} today": ["Lisbon", "Oslo", "Port Alder"],
    "then mayor {} spoke up": ["Venn", "Quill", "Ada Marsh"],
    "it was {} again": ["raining", "snowing", "foggy"],
}
TEXT = [Sentence(frame.format(term).split()) for frame, terms in FRAMES.items() for term in terms] * 2
SEEDS = {"drug": ["aspirin"], "place": ["Lisbon"], "person": ["Venn"]}


class TestContract(Contract):
    @pytest.fixture(scope="class")
    @classmethod
    def row(cls):
        return {"family": "seeds"}


@pytest.fixture
def learn(news, tmp_path):
    def from_text(seeds, **settings):
        run, nothing = Run(seed=1, threads=1, checkpoints=tmp_path, unlabelled=TEXT), news["train"].take([])
        return Tagger.train(Settings(seeds=seeds, **{"max_share": 0.15} | settings), nothing, nothing, run)

    return from_text


def mentions(tagger, text):
    (spans,) = tagger.tag([Sentence(tokens := text.split())])
    return [(" ".join(tokens[span.start : span.end]), span.label) for span in spans]


@pytest.mark.parametrize("method", ["similarity", "bootstrap"])
def test_one_seed_a_type_spreads_to_its_like_and_no_further(learn, method):
    tagger = learn(SEEDS, method=method)
    expected = [("lithium", "drug"), ("Port Alder", "place"), ("Quill", "person")]
    assert mentions(tagger, "foggy , lithium , Port Alder , Quill , patients") == expected
    assert mentions(tagger, "we flew to Tamwick today") == [("Tamwick", "place")]


def test_the_idf_filter_drops_common_words(learn):
    found = mentions(learn(SEEDS, max_share=0.1), "codeine , lithium")  # in 4 and 2 of 36 sentences
    assert found == [("lithium", "drug")]


def test_in_little_text_a_word_is_not_common_for_occurring_twice(learn):
    assert mentions(learn(SEEDS, max_share=None), "codeine , lithium") == [
        ("codeine", "drug"),
        ("lithium", "drug"),
    ]


def test_a_small_o_is_not_taken_for_a_type(learn):
    with pytest.raises(SpanmillError, match="capital O"):
        learn(SEEDS | {"o": ["patients"]})


def test_seeds_of_no_type_stop_the_spread(learn):
    text = "Oslo , Quill"
    assert mentions(learn({"place": ["Lisbon"], "O": ["Venn"]}, method="bootstrap"), text) == [
        ("Oslo", "place")
    ]


def test_a_seed_is_found_however_it_is_cut_but_not_inside_a_name(learn, write):
    tagger = learn(
        str(write("drug: [aspirin, co-codamol]\nplace: [US, Alder]", "seeds.yaml")), threshold=0.99
    )
    for written, before in product(["co-codamol", "Co - codamol"], ["", "Tell us of Port Alder , "]):
        assert mentions(tagger, f"{before}{written} , US") == [(written, "drug"), ("US", "place")]


def test_two_words_do_not_spell_a_seed_of_one(learn):
    tagger = learn({"drug": ["aspirin"], "site": ["atrial", "don't go", "CD4"]}, threshold=0.99)
    found = mentions(tagger, "a trial , atrial , do n't go , CD 4")
    assert [text for text, _ in found] == ["atrial", "do n't go", "CD 4"]


def test_labels_are_not_read_where_there_are_seeds(news, tmp_path):
    settings, run = (
        Settings(seeds={"body": ["council", "school"]}),
        Run(seed=1, threads=1, checkpoints=tmp_path),
    )
    first, second = (Tagger.train(settings, t, t, run) for t in (news["train"], news["train"].unlabelled()))
    assert first.rules and first.rules == second.rules


@pytest.mark.parametrize(
    ("seeds", "message"),
    [
        ({}, "no seed terms"),
        ({"drug": []}, "empty"),
        ({"drug": ["Oslo"], "place": ["oslo"]}, "both drug and place"),
        ({"drug": ["morphine"]}, "none of the seed terms is in the 36 sentences"),
    ],
)
def test_useless_seeds_are_refused(learn, seeds, message):
    with pytest.raises(SpanmillError, match=message):
        learn(seeds)
