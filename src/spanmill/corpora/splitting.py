"""Seeded splits for corpora that are published without them."""

import hashlib
from collections import Counter

import numpy as np

from spanmill.errors import SpanmillError
from spanmill.tables import SPLITS, Corpus, Examples

HELD_OUT_SHARE = 0.1


def complete_splits(
    corpus: Corpus, needed: tuple[str, ...], validation_sentences: int | None = None
) -> Corpus:
    """Hold each of the `needed` splits that the corpus lacks out of its training data."""
    if "train" not in corpus:
        raise SpanmillError(f"found only {' and '.join(corpus)} data. Add a file with train in its name.")
    splits = dict(corpus)
    default_size = max(1, round(HELD_OUT_SHARE * len(corpus["train"])))
    for split in needed:
        if split not in splits:
            size = validation_sentences if split == "validation" else None
            splits["train"], splits[split] = hold_out(splits["train"], size or default_size, seed=split)
    return {split: splits[split] for split in SPLITS if split in splits}


def hold_out(examples: Examples, size: int, seed: str) -> tuple[Examples, Examples]:
    """Split off up to `size` sentences in whole groups, and never the last mention of a type.

    If no group fits, the smallest is taken. Groups are drawn in the order of a hash, which no library
    version or platform changes.
    """
    groups, spans = _groups(examples), examples.spans()
    if len(groups) < 2:
        raise SpanmillError(f"too few different sentences to hold out a {seed} split. Label more data.")
    left = Counter(examples.span_array.counts())
    held: list[int] = []
    for key in sorted(groups, key=lambda key: _lot(seed, key)):
        if len(held) + len(groups[key]) <= size:
            taken = Counter(span.label for row in groups[key] for span in spans[row])
            if all(count < left[label] for label, count in taken.items()):
                held += groups[key]
                left -= taken
    held = held or min(groups.values(), key=len)
    rest = examples.take(np.setdiff1d(np.arange(len(examples)), held))
    return Examples(rest.table, examples.ledger), examples.take(sorted(held))


def subsample(examples: Examples, size: int | None) -> Examples:
    """So many sentences, in their order. A smaller sample is part of a larger."""
    if size is None:
        return examples
    rows = sorted(range(len(examples)), key=lambda row: _lot("train", row))[:size]
    return Examples(examples.take(sorted(rows)).table, examples.ledger)


def _lot(seed: str, key: object) -> bytes:
    return hashlib.sha256(f"{seed}:{key}".encode()).digest()


def _groups(examples: Examples) -> dict[str, list[int]]:
    """Rows that must stay together: a document's, or else the copies of one sentence."""
    sentences = examples.sentences()
    by_document = len({sentence.doc_id for sentence in sentences}) > 2
    groups: dict[str, list[int]] = {}
    for row, sentence in enumerate(sentences):
        groups.setdefault((by_document and sentence.doc_id) or " ".join(sentence.tokens), []).append(row)
    return groups
