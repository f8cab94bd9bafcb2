import pytest
from hypothesis import given
from hypothesis import strategies as st

from spanmill.words import split_sentences, split_words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Dr. O'Hara didn't see J. Venn's U.S. firm.", "Dr. O'Hara did n't see J. Venn 's U.S. firm ."),
        ("Total 7.314,62 (AT&T, Brell-Ostin)", "Total 7.314,62 ( AT&T , Brell-Ostin )"),
        ("Ask \u200c Orla 🚀 at https://example.org/a.", "Ask Orla 🚀 at https://example.org/a ."),
        ("Zoe\u0308 in 東京", "Zoe\u0308 in 東 京"),
    ],
)
def test_words(text, words):
    assert [text[start:end] for start, end in split_words(text)] == words.split()


def test_sentences_end_at_stops_and_blank_lines():
    text = 'Mr. Venn said "Go." He saw example.org\nagain!\r\n\r\nA heading\n\nEnd'
    found = [text[words[0][0] : words[-1][1]] for words in split_sentences(text)]
    assert found == ['Mr. Venn said "Go."', "He saw example.org\nagain!", "A heading", "End"]


@given(st.text("ab N1.'-\n é東", max_size=30))
def test_no_visible_character_is_lost(text):
    kept = "".join(text[start:end] for words in split_sentences(text) for start, end in words)
    assert kept == "".join(text.split())
