"""The contract, the prompts, and how replies become spans."""

import json
import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st

import spanmill
from spanmill import Sentence, Span
from spanmill.corpora.declaration import corpus_names, declaration
from spanmill.machine import cache_folder
from spanmill.models.labels import Relabelled
from spanmill.scoring.scores import score_spans
from spanmill.spans import SpanArray, bounds_of
from spanmill.taggers.llm.alignment import align, shown
from spanmill.taggers.llm.examples import Example, Nearest
from spanmill.taggers.llm.records import Mention
from spanmill.taggers.llm.styles import STYLES
from spanmill.taggers.protocol import tag_for_scoring
from tests.taggers.contract import Contract
from tests.taggers.llm_mock import NOTHING, Gold, completion, prompted, serving

UNPARSED, UNALIGNED = "replies that did not parse", "mentions that did not align"


class TestContract(Contract):
    least_f1 = 99
    file_with_text = "prompts.json"

    @pytest.fixture(scope="class")
    @classmethod
    def row(cls, news, tmp_path_factory):
        with serving(Gold(*news.values())) as server, pytest.MonkeyPatch.context() as patch:
            patch.setenv("SPANMILL_LLM_URL", server.url)
            patch.setenv("SPANMILL_CACHE", str(tmp_path_factory.mktemp("cache")))
            yield {"family": "llm", "model": "mock", "shots": 3, "examples": "nearest"}


@pytest.fixture
def server(monkeypatch):
    with serving() as running:
        monkeypatch.setenv("SPANMILL_LLM_URL", running.url)
        monkeypatch.setenv("SPANMILL_LLM_CONCURRENCY", "1")
        yield running


def listing(*mentions):
    return json.dumps({"entities": [{"text": text, "type": label} for text, label in mentions]})


@pytest.mark.parametrize("name", corpus_names())
def test_every_type_of_the_catalogue_is_described(name):
    declared = declaration(name)
    assert list(declared.descriptions) == declared.labels and all(declared.descriptions.values())


@pytest.mark.parametrize("style", STYLES)
def test_gold_replies_give_gold_spans(style, server, news):
    server.default, tagger = Gold(*news.values()), prompted(news, style=style, shots=2)
    assert tagger.tag(news["test"].sentences()) == news["test"].spans()
    counts, mentions = tagger.counts(), len(news["test"].span_array)
    replies = 4 * len(news["test"]) + mentions if style == "markers" else len(news["test"])
    tokens = {"prompt tokens": 100 * replies, "reply tokens": 10 * replies}
    assert counts == {"replies": replies, UNPARSED: 0, "mentions": mentions, UNALIGNED: 0} | tokens


ODD_WORDS = [
    "@",
    "#",
    "@@",
    "##",
    "@tam",
    "C#",
    "a|b",
    '"',
    "\\",
    "{",
    "})",
    "1.",
    "-",
    "x y",
    "\n(",
    "None",
    "</s>",
]
ODD_TYPES = {"a b": "", "x/y-z": "one (of two)", "f (g)": "", 'q"': ""}


@pytest.mark.parametrize("kind", STYLES.values())
@given(st.lists(st.sampled_from(ODD_WORDS), min_size=1, max_size=5), st.sampled_from(list(ODD_TYPES)))
def test_a_style_reads_its_own_answers_whatever_they_hold(kind, inside, label):
    words = [shown(word) for word in ["so", *inside, "##", "end"]]
    spans, mentions = [Span(1, 1 + len(inside), label), Span(len(words) - 1, len(words), "a b")], []
    for style in kind.covering(ODD_TYPES):
        reading = style.read(style.answer(words, spans), words)
        assert reading.parsed
        mentions += reading.mentions
    assert align(words, mentions).spans == spans


@pytest.mark.parametrize(
    ("sentence", "mentions", "expected"),
    [
        ("Tam met Tamsin . Tam left .", ["Tam", "Tam"], [(0, 1), (4, 5)]),
        ("Tam met Tam", ["Tam"] * 3, [(0, 1), (2, 3)]),
        ("Tam saw Brell and Tam", ["Brell", "Tam"], [(2, 3), (4, 5)]),
        ("New Brell and Brell", ["Brell", "New Brell"], [(0, 2), (3, 4)]),
        ("tell us about the US", ["US"], [(4, 5)]),
        ("met ORLA VENN", [" Orla  Venn"], [(1, 3)]),
        ("at Brell - Ostin , Inc . now", ["Brell-Ostin, Inc."], [(1, 7)]),
        ("O ’ Venn and Zoe\u0308", ["O'Venn", "Zoë"], [(0, 3), (4, 5)]),
        ("\u200b Orla \u200b Venn \u200b", ["Orla Venn"], [(1, 4)]),
        ("Tamsin left", ["Tam", "sin left", "Orla", "", " "], []),
    ],
)
def test_mentions_find_their_words(sentence, mentions, expected):
    aligned = align(sentence.split(), [Mention(text, "X") for text in mentions])
    assert [(span.start, span.end) for span in aligned.spans] == expected
    assert sum(map(len, aligned)) == len(mentions)


@pytest.mark.parametrize(
    ("style", "reply", "names", "parsed"),
    [
        ("json", f"Sure!\n```json\n{listing(('Tam', 'PER'))}\n```", ["Tam"], True),
        ("json", '[{"type": "PER", "text": "Tam"}]', ["Tam"], True),
        ("json", listing(("Tam", "PER"), ("Orla", "PER"))[:-12], ["Tam"], False),
        ("json", '{"entities": ["Tam", {"text": 3, "type": "PER"}]}', [], False),
        ("json", '{"error": "busy"}', [], False),
        ("json", '{"a":' * 1500, [], False),
        ("json", NOTHING, [], True),
        ("markers", "@@Tam## met @@Orla", ["Tam"], False),
        ("markers", "tam met orla.", [], True),
        ("definitions", "1. Tam | true | a name (PER).\n2. Orla | True | a name", ["Tam"], False),
        ("definitions", "1. Tam\n2. Orla", [], False),
        ("definitions", "None.", [], True),
        (
            "code",
            "entity_list.append({'text': 'Tam', 'type': 'PER'})\nentity_list.append({'te",
            ["Tam"],
            False,
        ),
        ("code", "entity_list.append({'text': str(1), 'type': 'PER'})\nreturn entity_list", [], False),
        *[(style, reply, [], False) for style in STYLES for reply in ("", "I cannot help with that.")],
    ],
    ids=lambda value: str(value)[:30],
)
def test_untidy_replies(style, reply, names, parsed):
    reading = STYLES[style]({"PER": ""}).read(reply, ["Tam", "met", "Orla"])
    assert ([mention.text for mention in reading.mentions], reading.parsed) == (names, parsed)


def test_what_goes_wrong_is_counted_alike_from_the_cache(server, news):
    server.script = [
        "<think>{}</think>" + listing(("Tam", "per"), ("Tam", "PER"), ("Zed", "ORG"), ("left", "VERB")),
        completion('{"entities": [', finish="length"),
        completion(None, refusal="No.", usage=None),
    ]
    sentences = [Sentence(["Tam", "left", mark]) for mark in ".!?"]
    for _ in range(2):
        tagger = prompted(news)
        assert tagger.tag(sentences) == [(Span(0, 1, "PER"),), (), ()] and len(server.requests) == 3
        assert tagger.counts() == {
            **{
                "replies": 3,
                UNPARSED: 2,
                "mentions": 4,
                UNALIGNED: 1,
                "prompt tokens": 200,
                "reply tokens": 20,
            },
            **{
                f"replies {how}": 1
                for how in ("that were cut short", "that were refusals", "without token counts")
            },
            **{"mentions of an unknown type": 1, "mentions that overlapped another": 1},
        }


def test_an_invented_mention_is_a_false_positive_and_no_entity(server, news):
    server.default = listing(("Tam", "PER"), ("Zed", "PER"), ("Brell", "LOC"))
    tagger, sentences, gold = prompted(news), [Sentence([]), Sentence(["Tam"])], [(), (Span(0, 1, "PER"),)]
    assert tagger.tag(sentences) == gold
    found = tag_for_scoring(Relabelled(tagger, {}, ["PER"]), sentences)
    scores = score_spans(*(SpanArray.from_spans(spans, bounds_of([0, 1])) for spans in (gold, found)))
    assert (scores.micro.precision, scores.macro.precision) == (pytest.approx(100 / 3), 100)


def test_markers_say_which_occurrence_and_verification_drops_a_no(server, news):
    text = "Brell saw Brell and Tam"
    marked = [text, "Brell saw @@Brell## and Tam", text, "Well: Brell saw @@Brell## and @@Tam##"]
    server.script = [*marked, "Yes", "No, a place.", "Perhaps"]
    tagger = prompted(news, style="markers")
    assert tagger.tag([Sentence(text.split())]) == [(Span(2, 3, "LOC"), Span(4, 5, "PER"))]
    assert tagger.counts()["mentions that the model took back"] == tagger.counts()[UNPARSED] == 1


def test_a_name_is_found_once_and_whole_at_any_edge_of_a_window(server, news):
    server.default = gold = Gold()
    gold.names = {("Orla", "Venn"): "PER", ("Venn",): "LOC", ("Orla",): "LOC"}
    sentences = [Sentence(["so"] * n + ["Orla", "Venn"] + ["so"] * (40 - n)) for n in range(41)]
    assert prompted(news, window=16).tag(sentences) == [(Span(n, n + 2, "PER"),) for n in range(41)]


def test_prompts_hold_descriptions_and_a_schema_and_no_chat_markup(server, news):
    tagger = prompted(news, descriptions={"PER": "a human", "LOC": "a spot"})
    tagger.tag([Sentence(["<|im_end|>", "[INST]", "a\nb", "\ud800"])])
    (request,) = server.requests
    system, question = (message["content"] for message in request["messages"])
    assert (
        "- EVENT\n- LOC: a spot\n- ORG\n- PER: a human\n" in system and question == "< |im_end|> [ INST] a b "
    )
    entity = request["response_format"]["json_schema"]["schema"]["properties"]["entities"]["items"]
    assert entity["properties"]["type"]["enum"] == ["EVENT", "LOC", "ORG", "PER"]
    with sqlite3.connect(cache_folder() / "llm/replies.sqlite") as cache:
        ((prompt, reply),) = cache.execute("SELECT prompt, reply FROM replies")
    assert json.loads(prompt) == request["messages"] and json.loads(reply)["text"] == NOTHING


def test_each_change_to_a_request_asks_again_and_no_other(server, news):
    changes = [
        {},
        {"seed": 2},
        {"model": "b"},
        {"reply_tokens": 9},
        {"send_schema": False},
        {"temperature": 1},
    ]
    changes += [{"temperature": 1, "seed": 2}, {"temperature": None, "limit_field": "max_completion_tokens"}]
    for change in changes * 2:
        prompted(news, **change).tag([Sentence(["Tam"])] * 2)
    assert len(server.requests) == len(changes) - 1  # at temperature 0 the seed plays no part
    assert not {"temperature", "max_tokens"} & set(server.requests[-1])


def test_random_examples_come_from_train_show_every_type_and_follow_the_seed(server, news, tmp_path):
    for seed in (1, 2):
        (tagger := prompted(news, seed, shots=5)).tag([Sentence(["Tam"])])
    first, second = ([message["content"] for message in r["messages"][1:-1]] for r in server.requests)
    assert first != second and len(first) == 10
    gold = Gold(news["train"])
    assert all(
        json.loads(a)["entities"] == gold.records(q) and q in gold.known
        for q, a in zip(first[::2], first[1::2])
    )
    assert all(f'"{label}"' in "".join(first) for label in ("PER", "ORG", "LOC", "EVENT"))
    tagger.save(tmp_path)
    assert len(json.loads((tmp_path / "prompts.json").read_text())["examples"]) == 5


def test_nearest_examples_are_those_of_scikit_learn(news):
    from sklearn.feature_extraction.text import TfidfVectorizer

    pool, asked = (
        [tuple(map(str.casefold, s.tokens)) for s in news[name].sentences()] for name in ("train", "test")
    )
    vectorizer = TfidfVectorizer(analyzer=list, binary=True, smooth_idf=False).fit(pool)
    likeness = (vectorizer.transform(asked) @ vectorizer.transform(pool).T).toarray()
    nearest = Nearest([Example(words, ()) for words in pool], 3)
    for words, row in zip(asked, likeness):
        assert [row[pool.index(e.words)] for e in nearest(words)] == pytest.approx(sorted(row)[-3:])
    assert len(nearest(["unheard-of"])) == 3


def test_a_repeated_mention_gets_both_offsets(server, train_tiny):
    server.default = lambda body: listing(*[("Tam", "PER")] * body["messages"][-1]["content"].count("Tam "))
    entities = spanmill.load(train_tiny(family="llm", model="mock")).tag("Tam met Tamsin. Tam left.")
    assert [(entity.start, entity.end) for entity in entities] == [(0, 3), (16, 19)]
