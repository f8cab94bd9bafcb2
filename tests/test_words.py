import pytest
from hypothesis import given
from hypothesis import strategies as st

from spanmill.sentences import MAX_SENTENCE, split_sentences
from spanmill.words import Style, split_words

TEXT = "Dr. Venn's co-op didn't pay 7.5 mg/kg to @tam in the U.S. now"
STYLES = {
    "news": "Dr. Venn 's co-op did n't pay 7.5 mg / kg to @ tam in the U.S. now",
    "split hyphens": "Dr. Venn 's co - op did n't pay 7.5 mg / kg to @ tam in the U.S. now",
    "tweets": "Dr. Venn's co-op didn't pay 7.5 mg/kg to @tam in the U.S. now",
    "every mark apart": "Dr . Venn ' s co - op didn ' t pay 7 . 5 mg / kg to @ tam in the U . S . now",
}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Dr. O'Hara didn't see J. Venn's U.S. firm.", "Dr. O'Hara did n't see J. Venn 's U.S. firm ."),
        ("Total 7.314,62 (AT&T, Brell-Ostin)", "Total 7.314,62 ( AT&T , Brell-Ostin )"),
        ("Ask \u200c Orla 🚀 at https://example.org/a.", "Ask Orla 🚀 at https://example.org/a ."),
        ("Zoe\u0308 in 東京", "Zoe\u0308 in 東 京"),
        ("2. _Orla_ scored 3. Go", "2. _ Orla _ scored 3 . Go"),
    ],
)
def test_words(text, words):
    assert [text[start:end] for start, end in split_words(text)] == words.split()


@pytest.mark.parametrize("tokens", STYLES.values(), ids=STYLES)
def test_text_is_split_as_the_training_data_was(tokens):
    assert Style.of([tokens.split()] * 5).words(TEXT) == tokens.split()


def test_data_without_capitals_or_punctuation_is_noticed_only_if_there_is_enough():
    queries = [["any", "bar", "in", "brellmouth"]]
    style = Style.of(queries * 600)
    assert not style.capitals and style.words("Any bar, in Brellmouth?") == ["Any", "bar", "in", "Brellmouth"]
    assert Style.of(queries) == Style()


@pytest.mark.parametrize(
    "sentences",
    [
        ['Mr. Venn said "Go." ', "He saw example.org\nagain!\r\n\r\n", "A heading\n\n", "End"],
        ['"Stop!" she said. ', "J. Venn of the U.S. Navy left. ", "it rained."],
        [
            "FLOOD CLOSES BRIDGE\n",
            "Orla Venn\r\n",
            "Zorvex Ltd\n",
            '1. Tam Quill said " yes . "\n',
            "- and more",
        ],
        ["The board of the harbour met on Friday and heard Orla\nVenn speak about the bridge at length."],
        [
            "A short line about the board\n",
            "The next is a paragraph, " + "which goes on " * 12 + "unwrapped.",
        ],
        ["東京に行く。", "大阪に帰る。"],
    ],
)
def test_sentences(sentences):
    text = "".join(sentences)
    found = [text[start:end].strip() for start, end in split_sentences(text)]
    assert list(filter(None, found)) == [sentence.strip() for sentence in sentences]


@pytest.mark.parametrize("shift", range(0, 30, 3))
def test_a_run_on_text_is_never_cut_inside_a_name(shift):
    text = "x" * shift + " and then came Orla de Venn" * 400
    slices = [text[start:end] for start, end in split_sentences(text)]
    assert max(map(len, slices)) <= MAX_SENTENCE
    assert sum(part.count("Orla de Venn") for part in slices) == 400


@given(st.text("ab N1.'-\n\r é東_!\"", max_size=30), st.sampled_from(list(STYLES.values())))
def test_no_visible_character_is_lost(text, tokens):
    style = Style.of([tokens.split()] * 5)
    kept = "".join(word for start, end in split_sentences(text) for word in style.words(text[start:end]))
    assert kept == "".join(text.split())


@given(st.lists(st.sampled_from(["Orla", "left", ".", '"', " ", "\n", "- "]), max_size=15).map("".join))
def test_line_ends_change_no_sentence(text):
    def sentences(text):
        return [words for start, end in split_sentences(text) if (words := text[start:end].split())]

    assert sentences(text.replace("\n", "\r\n")) == sentences(text.replace("\n", "\r")) == sentences(text)


def test_a_line_that_goes_on_after_crlf_is_one_sentence():
    assert list(split_sentences("Zoe Venn\r\nleft us.")) == [(0, 18)]


def test_an_underscore_after_a_word_is_no_part_of_it():
    assert Style().words("__Orla Venn__ snake_case") == ["_", "_", "Orla", "Venn", "_", "_", "snake_case"]


def test_data_with_separate_accents_is_shown_them():
    assert Style.of([["Zoë"]] * 3).shown("Zoe\u0308") == "Zoë"
    assert Style.of([["Zoe\u0308"]] * 3).shown("Zoe\u0308") == "Zoe\u0308"
