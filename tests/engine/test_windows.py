import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spanmill.engine.batching import even_batches, shuffled_batches
from spanmill.engine.windows import Window, cut_windows
from spanmill.spans import Sentence, bounds_of

# Each sentence is its document and the number of pieces in each of its words.
layouts = st.lists(
    st.tuples(st.sampled_from([None, "a", "b"]), st.lists(st.integers(1, 4), max_size=14)), max_size=6
)


@given(layouts, st.integers(8, 20), st.integers(0, 12))
def test_windows_fit_tag_each_word_once_and_stay_in_their_document(layout, size, context):
    pieces = bounds_of(count for _, counts in layout for count in counts)
    windows = cut_windows(
        [Sentence(["w"] * len(counts), doc) for doc, counts in layout], pieces, size, context
    )
    owner = [
        doc if doc and context else number for number, (doc, counts) in enumerate(layout) for _ in counts
    ]
    assert [word for window in windows for word in range(window.start, window.end)] == list(range(len(owner)))
    for left, start, end, right in windows:
        assert left <= start < end <= right and pieces[right] - pieces[left] <= size
        assert len(set(owner[left:right])) == 1


def test_windows_overlap_in_a_long_sentence_and_reach_into_the_document():
    assert cut_windows([Sentence(["w"] * 10)], np.arange(11), 8, 0)[1] == Window(2, 4, 8, 10)
    assert cut_windows([Sentence(["w"] * 3, "d")] * 3, np.arange(10), 8, 2)[1] == Window(1, 3, 6, 8)


@given(st.lists(st.integers(1, 30), max_size=40), st.integers(1, 64))
def test_batches_hold_every_item_once_within_the_budget(lengths, budget):
    lengths = np.array(lengths, int)
    for batches in (
        [items for items, _ in even_batches(lengths, budget, 4)],
        shuffled_batches(lengths, budget, np.random.default_rng(0)),
    ):
        assert sorted(item for batch in batches for item in batch) == list(range(len(lengths)))
        assert all(len(batch) == 1 or len(batch) * lengths[batch].max() <= budget for batch in batches)


@given(st.lists(st.integers(1, 30), max_size=40))
def test_an_items_width_depends_on_its_own_length_alone(lengths):
    for items, width in even_batches(np.array(lengths, int), 64, 4):
        assert all(width % 4 == 0 and 0 <= width - lengths[item] < 4 for item in items)
