import shutil

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

import spanmill
from spanmill import Sentence, SpanmillError
from spanmill.runs import Run
from spanmill.taggers.rules import finders
from spanmill.taggers.rules.rule import NAMES, Rule
from spanmill.taggers.rules.settings import Settings
from spanmill.taggers.rules.tagger import Tagger
from spanmill.taggers.rules.yaml_file import RulesFile, as_yaml
from tests.taggers.contract import Contract

BLANK = spacy.blank("xx")


class TestContract(Contract):
    @pytest.fixture(scope="class")
    @classmethod
    def row(cls):
        return {"family": "rules"}


def tagger_of(rules):
    return Tagger(RulesFile(rules, "my.yaml"))


def found(rules, text):
    spans = [span for _, _, spans in tagger_of(rules).find([text]) for span in spans]
    return [f"{text[span.start : span.end]}/{span.label}" for span in spans if span.label != "O"]


def in_tokens(tagger, line):
    (spans,) = tagger.tag([Sentence(words := line.split())])
    return [f"{' '.join(words[span.start : span.end])}/{span.label}" for span in spans]


@pytest.mark.parametrize(
    ("rules", "text", "expected"),
    [
        ("A: [Tarn]", "Tarn, tarn, Tarns, Tarn's, Tarn-based, 2Tarn", ["Tarn/A"] * 3),
        (
            "A: {any_case: [Straße Nord]}",
            "STRASSE NORD, straße\r\nnord",
            ["STRASSE NORD/A", "straße\r\nnord/A"],
        ),
        ("{A: [New Tarn], B: [Tarn Foods Group]}", "New Tarn Foods Group", ["Tarn Foods Group/B"]),
        ("A: [Orla Venn]", "Orla\n\nVenn. Orla \r\n \r\n Venn", []),
        (
            "A: [Univ. of Tarn, Oh! Foods]",
            "The Univ. of Tarn sued Oh! Foods.",
            ["Univ. of Tarn/A", "Oh! Foods/A"],
        ),
        ("A: [Café d'Or]", "🚀 Cafe\u0301 d’Or, Ca\xadfé d'Or", ["Cafe\u0301 d’Or/A", "Ca\xadfé d'Or/A"]),
        ("A: [東京]", "私は東京に", ["東京/A"]),
        ("A: [Don]", "Don't, Don", ["Don/A"]),
        ("A: {suffixes: [-itis], prefixes: [neuro-]}", "itis Otitis neurosis", ["Otitis/A", "neurosis/A"]),
        ("{A: {suffixes: [a]}, B: {suffixes: [oma]}}", "glioma ulna", ["glioma/B", "ulna/A"]),
        ("A: {after: [Dr.]}", "dr. J. Jean-Luc O'Tarn left Dr. nobody", ["J. Jean-Luc O'Tarn/A"]),
        ("A: {after: [Dr.]}", "Dear Dr. Venn\nThank you. Dr.\n\nNext", ["Venn/A"]),
        ("{A: {before: [said]}, O: [Today]}", "Today Orla Venn said he said", ["Orla Venn/A"]),
        ("A: {last_words: [Ltd]}", "He left B&Q Foods Ltd, not a Ltd", ["B&Q Foods Ltd/A"]),
        ("A: {first_words: [Lake]}", "Lake Upper Tarn is a Lake", ["Lake Upper Tarn/A"]),
        ("{A: {suffixes: [field]}, O: [battlefield]}", "Tarnfield battlefield", ["Tarnfield/A"]),
        (r"A: {patterns: ['\(\d+\) \d+-\d+']}", "Call (020) 55-12.", ["(020) 55-12/A"]),
        (r"A: {patterns: ['\d{3}', 'cat|cats', 'x*']}", "12345 cats 678", ["cats/A", "678/A"]),
        (r"A: {patterns: ['(?<=No\. )\d+ ', '(?ix) a b # why']}", "No. 7 8 AB", ["7/A", "AB/A"]),
        ("{A: {patterns: [T.rn]}, B: [Tarn], C: [Tarn]}", "Tarn", ["Tarn/B"]),
        ("A: {patterns: [T.rn]}\n---\nB: [Tarn]", "Tarn", ["Tarn/A"]),
        ("A:", "Tarn", []),
    ],
)
def test_what_each_kind_of_rule_finds(rules, text, expected):
    assert found(rules, text) == expected


def test_a_synonym_gives_the_name_that_it_stands_for():
    (spans,) = tagger_of("ORG:\n- Tarn Foods: [TF]").tag([Sentence(["TF", "or", "Tarn", "Foods"])])
    assert [span.tier for span in spans] == ["rule names: Tarn Foods"] * 2


@pytest.mark.parametrize("line", ["AT&T Inc.", "AT & T Inc .", "Don't-Go", "Do n't - Go", "Don ' t -Go"])
def test_a_name_matches_however_its_tokens_are_split(line):
    assert in_tokens(tagger_of("A: [AT&T Inc., Don't-Go, Inc]"), f"at {line} now") == [f"{line}/A"]


def test_a_match_covers_whole_tokens_and_stays_in_its_sentence():
    sentences = [[], ["Tarn-based", "Orla"], [], ["Venn", "", "Tarn"], ["Orla Venn"]]
    spans = tagger_of("A: [Tarn, Orla Venn]").tag(list(map(Sentence, sentences)))
    assert [[(s.start, s.end) for s in own] for own in spans] == [[], [], [], [(2, 3)], [(0, 1)]]


def phrases(most):
    return st.lists(st.lists(st.sampled_from("abc"), min_size=1, max_size=most), min_size=1, max_size=6)


@given(phrases(4), phrases(12))
def test_names_are_found_as_spacy_finds_them(names, sentences):
    matcher = spacy.matcher.PhraseMatcher(BLANK.vocab)
    for number, name in enumerate(names):
        matcher.add(str(number), [Doc(BLANK.vocab, name)])
    tagger = tagger_of(as_yaml([Rule("A", NAMES, " ".join(name)) for name in names]))
    rank = [rule.text for rule in tagger.matcher.rules].index
    for words, spans in zip(sentences, tagger.tag(list(map(Sentence, sentences)))):
        edges, kept = {(start, end) for _, start, end in matcher(Doc(BLANK.vocab, words))}, []
        for a, b in sorted(edges, key=lambda e: (e[0] - e[1], rank(" ".join(words[e[0] : e[1]])), e[0])):
            kept += [(a, b)] if all(b <= c or d <= a for c, d in kept) else []
        assert [(span.start, span.end) for span in spans] == sorted(kept)


def test_offsets_hold_across_paragraphs_and_blocks(monkeypatch):
    monkeypatch.setattr("spanmill.taggers.rules.tagger._BLOCK", 5000)
    text = "We met Orla Venn. " * 1500 + "\n\n" + "Orla\tVenn\n\n" * 500
    assert found("A: [Orla Venn]", text) == ["Orla Venn/A"] * 1500 + ["Orla\tVenn/A"] * 500


def test_a_pattern_that_backtracks_for_ever_is_stopped(monkeypatch):
    monkeypatch.setattr(finders, "_PATIENCE", 0.05)
    with pytest.raises(SpanmillError, match=r"my\.yaml:3: this pattern backtracks"):
        found("A:\n  patterns:\n  - (a|aa)+$", "a" * 80 + "!")


def test_entries_stay_as_they_were_typed(write):
    entries = ["NO", "007", "null", "~", "1e3", "1.10", "0x1F", "2024-01-02", "12:30", "<<", "=", "C#", "Zoë"]
    lines = [
        "NO:",
        *(f"  - {entry}  # why" for entry in entries),
        "007: [yes]",
        "NO:",
        "  names: {A: , B: [b]}",
    ]
    path = write("\ufeff" + "\r\n".join(lines), "my.yaml")
    rules = Tagger._read(path).matcher.rules
    expected = [*(("NO", entry) for entry in entries), ("007", "yes"), ("NO", "A"), ("NO", "B"), ("NO", "b")]
    assert [(rule.label, rule.text) for rule in rules] == expected


@given(st.lists(st.text(min_size=1).map(lambda text: " ".join(text.split())).filter(bool), min_size=2))
def test_any_text_is_read_as_it_was_written(texts):
    written = as_yaml([Rule(texts[0], NAMES, text) for text in texts])
    assert [(r.label, r.text) for r in RulesFile(written, "").rules] == [(texts[0], t) for t in sorted(texts)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing", ": there are no rules"),
        ("- Tarn", ":1: expected a type"),
        ("A:\n  sufixes: [x]", ":2: unknown kind of rule 'sufixes'. Did you mean 'suffixes'"),
        ("A:\n  Tarn\n  Venn", ":2: expected a list"),
        ("A:\n- Tarn\n  Venn", ":2: this entry runs on"),
        ("A: [Tarn\n  Venn]", ":1: this entry runs on"),
        ("A:\n- x\n- Tarn Wars: A Hope", ":3: is this one name"),
        ("A:\n- Zoë #1", ":2: YAML drops all from #"),
        ("A:\n- #tarn", ":2: this entry is empty"),
        ("A:\n- &Co Foods", ":2: YAML drops a first word"),
        ("A:\n- !Tarn Foods", ":2: YAML drops a first word"),
        ("A:\n- *Tarn", ":2: not valid YAML"),
        ("A:\n\t- Tarn", ":2: not valid YAML"),
        ("A:\n- 'Tarn\n- Venn\n", r":\d: not valid YAML .*starts on line 2"),
        ("A:\n- x\x1b", ":2: YAML forbids"),
        ("A:\n  patterns:\n  - [A-Z]", ":3: expected text"),
        ('A:\n  patterns:\n  - "\\bx"', ":3: in double quotes"),
        ("A:\n  patterns:\n  - x)(", ":3: not a regular expression"),
        ("A:\n  suffixes: [a b]", ":2: an affix is part of one word"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, message):
    with pytest.raises(SpanmillError, match=f"^my.yaml{message}"):
        tagger_of(text)


@pytest.fixture
def lessons(write):
    lines = [
        *(f"Today Dr [{name}](PER) spoke" for name in ("Venn", "Orla Quill", "Brack")),
        *(f"we saw [{name} Ltd](ORG) there" for name in ("Tarn", "Moss")),
        *(f"he has [{name}](ILL) now" for name in ("otitis", "colitis")),
        *(f"send [INV-{number}](ID) back" for number in (1, 22)),
        *["we saw Spain there", "in [May](DATE) then", "May we go", "May he go"],
    ]
    rows = []
    for line in lines:
        before, _, rest = line.partition("[")
        name, _, rest = rest.partition("](")
        label, _, after = rest.partition(")")
        spans = [{"start": len(before), "end": len(before + name), "label": label}] * bool(name)
        rows.append({"text": before + name + after, "spans": spans})
    return spanmill.read(write(rows, "lessons.jsonl"))


def test_learned_rules_find_new_mentions_and_drop_doubtful_names(lessons, train_on):
    line = "Dr Ana Reed , Today Fen Ltd , gastritis , INV-905 , May , Spain"
    assert in_tokens(train_on(lessons), line) == [
        "Ana Reed/PER",
        "Fen Ltd/ORG",
        "gastritis/ILL",
        "INV-905/ID",
    ]


def test_the_users_rules_come_before_learned_ones_and_keep_their_comments(lessons, train_on, write):
    own = "# ours\r\nSHIP:\r\n  any_case: [venn, today]"
    tagger = train_on(lessons, path=str(write(own, "own.yaml")))
    assert tagger.text.startswith(own)
    assert in_tokens(tagger, "Today , Venn , Brack") == ["Today/SHIP", "Venn/SHIP", "Brack/PER"]


@pytest.fixture
def train_on(tmp_path):
    def train(examples, **settings):
        return Tagger.train(
            Settings(**settings), examples, examples, Run(seed=1, threads=1, checkpoints=tmp_path)
        )

    return train


def test_a_model_holds_its_rules_and_obeys_an_edit(train_tiny, write, tmp_path):
    own = write("PER: [Zork]\nSHIP: [Blip]", "own.yaml")
    moved = shutil.move(train_tiny(family="rules", path=str(own), learn=False), tmp_path / "moved")
    own.unlink()
    assert [e.text for e in spanmill.load(moved).tag("Zork, Blip, Quux")] == [
        "Zork"
    ]  # the corpus has no SHIP
    write("PER: [Quux]", "moved/rules.yaml")
    assert [e.text for e in spanmill.load(moved).tag("Zork, Blip, Quux")] == ["Quux"]
