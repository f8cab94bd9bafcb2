"""Seeded splits for corpora that are published without them."""

import hashlib
import logging
from collections import Counter

import numpy as np

from spanmill.corpora.made import gives_away, is_made, refuse_made
from spanmill.errors import SpanmillError
from spanmill.spans import Ints
from spanmill.tables import SPLITS, Corpus, Examples

log = logging.getLogger(__name__)

HELD_OUT_SHARE = 0.1
_FEWEST_DOCUMENTS = 3
_TEMPLATE_SHARE = 0.2


def complete_splits(
    corpus: Corpus, needed: tuple[str, ...], validation_sentences: int | None = None
) -> Corpus:
    """Hold each of the `needed` splits that the corpus lacks out of its training data."""
    _require_train(corpus)
    for split, examples in corpus.items():
        if split != "train":
            refuse_made(examples, f"the {split} data")
    splits = dict(corpus)
    default_size = max(1, round(HELD_OUT_SHARE * int((~is_made(corpus["train"])).sum())))
    for split in needed:
        if split not in splits:
            size = validation_sentences if split == "validation" else None
            splits["train"], splits[split] = hold_out(splits["train"], size or default_size, seed=split)
    return {split: splits[split] for split in SPLITS if split in splits}


def training_splits(corpus: Corpus, sentences: int | None, *, validation: bool) -> Corpus:
    """So many `sentences` to train on. Without `validation`, that split is learnt from too."""
    if not validation:
        test = {"test": corpus["test"]} if "test" in corpus else {}
        corpus = {"train": labelled_pool(corpus), **test}
    splits = complete_splits(corpus, ("validation",) if validation else ())
    return splits | {"train": subsample(splits["train"], sentences)}


def hold_out(examples: Examples, size: int, seed: str) -> tuple[Examples, Examples]:
    """Split off up to `size` sentences in whole groups, and never the last mention of a type.

    If no group fits, the smallest is taken. Groups are drawn in the order of a hash, which no library
    version or platform changes. Rows that a recipe made are never drawn, and go if they give away what is.
    """
    real = np.flatnonzero(~is_made(examples))
    held = real[_drawn(examples.take(real) if len(real) < len(examples) else examples, size, seed)]
    rest, held_out = examples.take(np.setdiff1d(np.arange(len(examples)), held)), examples.take(held)
    if (telling := gives_away(rest, held_out)).any():
        log.warning(
            "%s made rows would give away the %s split, and are left out.", f"{telling.sum():,}", seed
        )
        rest = rest.take(np.flatnonzero(~telling))
    return Examples(rest.table, examples.ledger), held_out


def _drawn(examples: Examples, size: int, seed: str) -> list[int]:
    groups, spans = _groups(examples) if examples else {}, examples.spans()
    if len(groups) < 2:
        raise SpanmillError(
            f"too few different sentences to hold out a {seed} split, and those that a recipe made do not "
            "count. Label more data."
        )
    left = Counter(examples.span_array.counts())
    held: list[int] = []
    for key in sorted(groups, key=lambda key: lot(seed, key)):
        if len(held) + len(groups[key]) <= size:
            taken = Counter(span.label for row in groups[key] for span in spans[row])
            if all(count < left[label] for label, count in taken.items()):
                held += groups[key]
                left -= taken
    held = held or min(groups.values(), key=len)
    return sorted(held)


def subsample(examples: Examples, size: int | None) -> Examples:
    """So many sentences, in their order. A smaller sample is part of a larger."""
    if size is None:
        return examples
    rows = sorted(range(len(examples)), key=lambda row: lot("train", row))[:size]
    return Examples(examples.take(sorted(rows)).table, examples.ledger)


def labelled_pool(corpus: Corpus) -> Examples:
    """All that may be learnt from or chosen by: everything but the test split."""
    _require_train(corpus)
    return Examples.concatenate([examples for split, examples in corpus.items() if split != "test"])


def _require_train(corpus: Corpus) -> None:
    if "train" not in corpus:
        raise SpanmillError(f"found only {' and '.join(corpus)} data. Add a file with train in its name.")


def lot(seed: str, key: object) -> bytes:
    return hashlib.sha256(f"{seed}:{key}".encode()).digest()


def related_rows(examples: Examples, fewest_documents: int) -> tuple[Ints, bool]:
    """For each row, the first of those that must stay with it, and whether documents are kept whole.

    They are if there are enough of them. Near-duplicate documents, or else sentences, stay together too.
    """
    from spanmill.corpora.duplicates import near_duplicates  # or every stage would load SciPy

    ids = examples.table["doc_id"].to_pylist()
    by_document = len(set(ids) - {None}) >= fewest_documents
    first_of: dict[str, int] = {}
    leaders = [
        first_of.setdefault(name, row) if by_document and name else row for row, name in enumerate(ids)
    ]
    firsts, units = np.unique(leaders, return_inverse=True)
    groups = near_duplicates(examples, units)
    # So many alike were made from one template, like the texts to come. Only true copies stay together.
    alike = np.flatnonzero(np.bincount(groups)[groups] > _TEMPLATE_SHARE * len(groups))
    copies: dict[tuple[str, ...], int] = {}
    for unit, tokens in zip(alike.tolist(), examples.table["tokens"].take(firsts[alike]).to_pylist()):
        groups[unit] = copies.setdefault(tuple(tokens), unit)
    return firsts[groups][units], by_document


def _groups(examples: Examples) -> dict[str, list[int]]:
    """The rows of each group, by its first document's id or else its first sentence."""
    firsts, by_document = related_rows(examples, _FEWEST_DOCUMENTS)
    keys = [(by_document and s.doc_id) or " ".join(s.tokens) for s in examples.sentences()]
    groups: dict[str, list[int]] = {}
    for row, first in enumerate(firsts.tolist()):
        groups.setdefault(keys[first], []).append(row)
    return groups
