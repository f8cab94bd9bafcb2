import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics.sequence_labeling import get_entities

from spanmill.formats.repairs import decode
from spanmill.schemes import SCHEMES, Tags, chunk, encode
from spanmill.spans import Span, SpanArray, bounds_of

# Orla Venn | Tam | of | Zorvex Gas Works | said | so | today
SPANS = (Span(0, 2, "P"), Span(2, 3, "P"), Span(4, 7, "G"))
EXPECTED = {
    "IO": "I-P I-P I-P O I-G I-G I-G O O O",
    "IOB1": "I-P I-P B-P O I-G I-G I-G O O O",
    "BIO": "B-P I-P B-P O B-G I-G I-G O O O",
    "IOE": "I-P E-P E-P O I-G I-G E-G O O O",
    "IOBES": "B-P E-P S-P O B-G I-G E-G O O O",
    "BILOU": "B-P L-P U-P O B-G I-G L-G O O O",
    "BMEWO": "B-P E-P W-P O B-G M-G E-G O O O",
    "IE": "I-P E-P E-P E-O I-G I-G E-G I-O I-O E-O",
    "BIES": "B-P E-P S-P S-O B-G I-G E-G B-O I-O E-O",
}
bio_sentences = st.lists(
    st.lists(st.sampled_from(["O", "B-a", "I-a", "B-b-c", "I-b-c"]), max_size=7), max_size=4
)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_each_scheme_is_written_and_recognised(scheme):
    assert encode(SpanArray.from_spans([SPANS], bounds_of([10])), scheme).to_lists() == [
        EXPECTED[scheme].split()
    ]
    decoded = decode(Tags.from_lists([EXPECTED[scheme].split()]), repair="discard")
    assert (decoded.scheme, len(decoded.illegal)) == (scheme, 0)


@given(bio_sentences, st.sampled_from([name for name in SCHEMES if name != "IO"]))
def test_spans_survive_every_scheme_that_marks_boundaries(tags, scheme):
    spans = chunk(Tags.from_lists(tags))
    decoded = decode(encode(spans, scheme), repair="discard", scheme=scheme)
    assert (decoded.spans.to_spans(), len(decoded.illegal)) == (spans.to_spans(), 0)


@given(st.lists(st.lists(st.sampled_from(["O", *(f"{p}-{t}" for p in "BIES" for t in "xy")]), max_size=8)))
def test_any_tags_are_read_as_conlleval_reads_them(tags):
    expected = [tuple(Span(a, b + 1, label) for label, a, b in get_entities(sentence)) for sentence in tags]
    assert chunk(Tags.from_lists(tags)).to_spans() == expected


@pytest.mark.parametrize(("repair", "kept"), [("conlleval", 3), ("discard", 2)])
def test_a_stray_inside_tag_is_counted(repair, kept):
    decoded = decode(Tags.from_lists([["B-X", "O", "I-X", "O", "B-X"]]), repair=repair)
    assert (len(decoded.spans), len(decoded.illegal)) == (kept, 1)


def test_a_span_ends_with_its_sentence():
    assert chunk(Tags.from_lists([["I-X"], [], ["I-X"]])).to_spans() == [
        (Span(0, 1, "X"),),
        (),
        (Span(0, 1, "X"),),
    ]


def test_outermost_drops_nested_and_crossing_spans():
    spans = [Span(1, 2, "a"), Span(0, 3, "b"), Span(2, 5, "c"), Span(4, 5, "d")]
    assert SpanArray.from_spans([spans], bounds_of([5])).outermost().to_spans() == [(spans[1], spans[3])]
