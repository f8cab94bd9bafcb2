from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spanmill import Span
from spanmill.catalog import parse_tagger
from spanmill.errors import SpanmillError
from spanmill.lowresource.edits import Editor
from spanmill.lowresource.paraphrasing import relabelled
from spanmill.lowresource.recipes import made_rows
from spanmill.lowresource.rows import Row, examples_of, joined, rows_of
from spanmill.lowresource.thesaurus import read_thesaurus
from spanmill.runs import Run
from spanmill.tables import Examples
from spanmill.words import Style
from tests.taggers.llm_mock import serving

BANK = Row(
    ("The", "Bank", "of", "Alderwick", "said", "Orla", "left", "."),
    (Span(1, 4, "ORG"), Span(3, 4, "LOC"), Span(5, 6, "PER")),
)


@st.composite
def corpora(draw):
    """Spans nest, cross and coincide. No word occurs twice, so each tells where it came from."""
    rows = []
    for number in range(draw(st.integers(1, 4))):
        size = draw(st.integers(1, 7))
        edges = st.tuples(st.integers(0, size - 1), st.integers(1, 3), st.sampled_from("AB"))
        spans = {Span(a, min(size, a + n), label) for a, n, label in draw(st.lists(edges, max_size=4))}
        rows.append(Row(tuple(f"w{number}x{place}" for place in range(size)), tuple(spans)))
    return rows_of(examples_of(rows))


def mentions(row):
    return [(row.tokens[span.start : span.end], span.label) for span in row.spans]


def labels_by_word(row):
    return [(w, sorted(s.label for s in row.spans if s.start <= n < s.end)) for n, w in enumerate(row.tokens)]


@given(corpora(), st.integers(0, 9))
def test_every_edit_keeps_each_word_under_its_own_labels(rows, seed):
    known = dict(pair for row in rows for pair in labels_by_word(row))
    editor = Editor(rows, {}, 1.0, Random(seed))
    for row in rows:
        assert joined(row.blocks()) == row
        for edit in (editor.mentions, editor.tokens, editor.shuffle):
            assert all(known[word] == labels for word, labels in labels_by_word(edit(row)))
        assert set(mentions(editor.mentions(row))) <= {m for other in rows for m in mentions(other)}
        shuffled = editor.shuffle(row)
        assert [sorted(words) for words, _ in mentions(shuffled)] == [list(w) for w, _ in mentions(row)]


def test_a_mention_brings_its_inner_mentions():
    other = Row(("Quillco", "grew"), (Span(0, 1, "ORG"),))
    editor = Editor([BANK], {}, 1.0, Random(1))
    grown = Row(("Bank", "of", "Alderwick", "grew"), (Span(0, 3, "ORG"), Span(2, 3, "LOC")))
    assert editor.mentions(other) == grown


def test_synonyms_move_the_spans_and_spare_names(write):
    file = write("the, that\nsaid, pointed out\nbank, shore\n")
    thesaurus = read_thesaurus(file, {"the", "said", "bank"}, Style())
    row = Editor([BANK], thesaurus, 1.0, Random(1)).synonyms(BANK)
    assert " ".join(row.tokens) == "That Bank of Alderwick pointed out Orla left ."
    assert mentions(row) == mentions(BANK)


def test_wordnets_files_give_no_names_and_no_short_words(write):
    lines = (
        "  1 A licence\n00000050 00 s 04 rapid(p) 0 at_speed 1 Zippy 0 qk 0 001 & 00000001 a 0000 | a gloss\n"
    )
    folder = write(lines, "wordnet/data.adj").parent
    write("20240131,other\n", "wordnet/data.csv")
    assert read_thesaurus(folder, {"rapid", "qk"}, Style()) == {"rapid": [["at", "speed"]]}
    with pytest.raises(SpanmillError, match="no synonyms here"):
        read_thesaurus(write("one\ntwo\n"), {"one"}, Style())


@pytest.mark.parametrize(
    "text",
    [
        "Orla left, they said.",
        "Orlando left, said the Bank of Alderwick.",
        "Orla, yes Orla, left the Bank of Alderwick.",
        "orla left the Bank of Alderwick.",
        '["Bank of Alderwick", "Orla"]',
    ],
)
def test_a_paraphrase_needs_every_mention_as_often(text):
    assert relabelled(text, BANK, Style()) is None


def test_paraphrases_come_from_the_endpoint_once(monkeypatch, tmp_path):
    reply = "Here you are:\n1. Orla's gone, says the Bank of Alderwick.\n2. She left, they said."
    train = examples_of([BANK, Row(("Nothing", "happened"))])
    with serving(reply) as server:
        monkeypatch.setenv("SPANMILL_LLM_URL", server.url)
        row = {"family": "crf", "augment": {"methods": ["paraphrase"], "llm": {"model": "mock"}}}
        run = Run(seed=1, threads=1, checkpoints=tmp_path)
        made, again = (made_rows(parse_tagger("crf", row, ""), train, Examples.of(), run) for _ in range(2))
    (found,) = rows_of(made)
    assert " ".join(found.tokens) == "Orla 's gone , says the Bank of Alderwick ."
    assert Counter(mentions(found)) == Counter(mentions(BANK))
    assert len(server.requests) == 1 and again.table == made.table
    assert made.table["made_from"].to_pylist() == [" ".join(BANK.tokens)]
