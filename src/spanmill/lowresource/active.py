"""Chooses what to label next: uncertainty sampling (Settles 2009), spread over the text's vocabulary."""

from collections.abc import Sequence
from heapq import heappop, heappush

import numpy as np
from scipy.sparse import csr_array

from spanmill.engine.cascade import alone
from spanmill.spans import Floats, Sentence, distinct_words
from spanmill.taggers.protocol import Student, Tags
from spanmill.words import spelling

_WEIGHED_AT_ONCE = 2000
_LEAST_DOUBT = 1e-6  # among sentences that the model is certain of, variety still decides


def weigher(tagger: Tags) -> Student | None:
    """The part of a tagger that knows how sure it is: itself, a cascade's student, or what is relabelled."""
    parts = (tagger, getattr(tagger, "student", None), getattr(tagger, "tagger", None))
    return next((part for part in parts if isinstance(part, Student)), None)


def choose(tagger: Tags, pool: Sequence[Sentence], labelled: Sequence[Sentence], count: int) -> list[int]:
    """Up to `count` places in `pool`, the most useful first. None repeats another, or a labelled sentence.

    A sentence's value is the model's doubt times the mean worth of its words, so length alone earns
    nothing. A word is worth more the more sentences have it, and half as much each time it is labelled.
    """
    if not pool:
        return []
    sentences = [*pool, *labelled]
    words = _words(sentences)
    words, known = words[: len(pool)], words[len(pool) :]
    worth = np.log1p(words.sum(axis=0)) * 0.5 ** known.sum(axis=0)
    weight = _doubt(tagger, pool) / [max(1, len(sentence.tokens)) for sentence in pool]
    spelt = [spelling(sentence.tokens) for sentence in sentences]
    taken, chosen = {"", *spelt[len(pool) :]}, list[int]()
    # Values only fall, so one that still leads after an update is the best (Minoux 1978).
    queue = sorted((-value, place) for place, value in enumerate((weight * (words @ worth)).tolist()))
    while queue and len(chosen) < count:
        place = heappop(queue)[1]
        if spelt[place] in taken:
            continue
        own = words.indices[words.indptr[place] : words.indptr[place + 1]]
        current = (-weight[place] * worth[own].sum(), place)
        if queue and current > queue[0]:
            heappush(queue, current)
        else:
            chosen.append(place)
            taken.add(spelt[place])
            worth[own] /= 2
    return chosen


def _doubt(tagger: Tags, pool: Sequence[Sentence]) -> Floats:
    """About how many mistakes to expect: the chance of one in each mention, and in the least certain tag."""
    if not (student := weigher(tagger)):
        return np.ones(len(pool))
    parts = []
    for start in range(0, len(pool), _WEIGHED_AT_ONCE):
        spans, certainty = student.weigh(alone(pool[start : start + _WEIGHED_AT_ONCE]))
        unsure = np.zeros(len(spans)) if spans.scores is None else 1 - spans.scores
        parts.append(1 - certainty + np.bincount(spans.sentences, unsure, len(certainty)))
    return np.maximum(np.concatenate(parts), _LEAST_DOUBT)


def _words(sentences: Sequence[Sentence]) -> csr_array:
    """Which words each sentence has, in any case, as (sentence, word)."""
    spellings, tokens = distinct_words(sentences)
    code_of: dict[str, int] = {}
    codes = np.array([code_of.setdefault(word.casefold(), len(code_of)) for word in spellings], np.int64)
    rows = np.repeat(np.arange(len(sentences)), [len(sentence.tokens) for sentence in sentences])
    shape = len(sentences), len(code_of)
    return csr_array((np.ones(len(rows), bool), (rows, codes[tokens])), shape).astype(np.float64)
