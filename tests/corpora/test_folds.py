import random
from itertools import combinations

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

import spanmill
from spanmill.corpora.duplicates import SIMILARITY, near_duplicates
from spanmill.corpora.folds import Folds
from spanmill.corpora.splitting import hold_out


@pytest.fixture
def examples(write):
    def read(texts, documents=None, name="data.jsonl"):
        records = [{"tokens": t.split(), "tags": ["B-X"] + ["O"] * (len(t.split()) - 1)} for t in texts]
        for record, document in zip(records, documents or ()):
            record["doc_id"] = document
        return spanmill.read(write(records, name))

    return read


def random_texts(count, seed, words=14):
    draw = random.Random(seed)
    return [" ".join(f"w{draw.randrange(5000)}" for _ in range(words)) for _ in range(count)]


def fold_of_each(examples):
    folds = Folds.of(examples)
    found = {row: fold for fold in folds.numbers() for row in folds.inside(fold).tolist()}
    return [found[row] for row in range(len(examples))]


@pytest.mark.parametrize("seed", range(3))
def test_near_duplicates_are_those_of_comparing_every_pair(examples, seed):
    draw, texts = random.Random(seed), random_texts(100, seed)
    for text in draw.choices(texts, k=100):
        texts.append(" ".join(text.split()[(cut := draw.randrange(4)) :] + ["new", "newer", "newest"][:cut]))
    sets, links = [{"", *text.split()} for text in texts], np.zeros((200, 200), bool)
    for a, b in combinations(range(200), 2):
        links[a, b] = len(sets[a] & sets[b]) >= SIMILARITY * len(sets[a] | sets[b])
    expected = connected_components(links, directed=False)[1].tolist()
    assert 100 < len(set(expected)) < 200
    assert near_duplicates(examples(texts), np.arange(200)).tolist() == list(map(expected.index, expected))


def test_case_punctuation_and_numbers_make_no_difference(examples):
    found = examples(["Sales rose 4 % .", "SALES rose 1,200", "Sales fell 4 % .", "...", "!"])
    assert near_duplicates(found, np.arange(5)).tolist() == [0, 0, 2, 3, 3]


def test_new_rows_another_order_and_another_name_move_no_row(examples):
    texts = random_texts(200, 0)
    before = dict(zip(texts, fold_of_each(examples(texts))))
    more = random.Random(0).sample(texts + random_texts(100, 1), 300)
    after = dict(zip(more, fold_of_each(examples(more, name="later.jsonl"))))
    assert len(set(before.values())) == 5 and before.items() <= after.items()


def test_documents_and_their_near_copies_share_a_fold_but_a_footer_links_none(examples):
    texts, documents = [], []
    for number in range(60):
        body = random_texts(4, number % 30)
        texts += [*(["Resent ."] if number >= 30 else []), *body, "All rights reserved by the sender ."]
        documents += [f"d{number}"] * (len(texts) - len(documents))
    folds = {}
    for document, fold in zip(documents, fold_of_each(examples(texts, documents))):
        folds.setdefault(int(document[1:]) % 30, set()).add(fold)
    assert all(len(found) == 1 for found in folds.values()) and len(set.union(*folds.values())) == 5


def test_a_held_out_split_has_no_near_copy_in_train(examples):
    texts = random_texts(50, 0)
    rest, held = hold_out(examples(texts + [f"{text} again" for text in texts]), 20, "seed")
    openings = [{tuple(s.tokens[:5]) for s in part.sentences()} for part in (rest, held)]
    assert len(held) == 20 and not openings[0] & openings[1]


def test_texts_from_one_template_can_still_be_split(examples):
    texts = [
        f"name{n % 50} has paid the invoice that we sent on the first day of this month" for n in range(100)
    ]
    folds = fold_of_each(examples(texts))
    assert len(set(folds)) == 5 and folds[:50] == folds[50:]


def test_a_smaller_sample_is_part_of_a_larger_and_outside_the_fold(examples):
    folds = Folds.of(examples(random_texts(200, 0)))
    small, large = (set(folds.outside(0, words).tolist()) for words in (140, 700))
    assert (len(small), len(large)) == (10, 50) and small < large and large.isdisjoint(folds.inside(0))


def test_the_smallest_sample_of_sparse_data_has_a_mention(write):
    records = [
        {"tokens": [text], "tags": ["O" if n % 40 else "B-X"]}
        for n, text in enumerate(random_texts(200, 0, 1))
    ]
    folds = Folds.of(spanmill.read(write(records, "data.jsonl")))
    assert all(len(folds.examples.take(folds.outside(fold, 1)).span_array) for fold in folds.numbers())
