"""Finds texts that are nearly the same, in time that grows with their length alone (Broder 1997)."""

from zlib import crc32

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

from spanmill.spans import Ints
from spanmill.tables import Examples

SIMILARITY = 0.8  # of the words that either text has, the share that both have
_BANDS, _HASHES_PER_BAND = 12, 4  # a pair at that similarity meets in some band 998 times in 1,000


def near_duplicates(examples: Examples, units: Ints) -> Ints:
    """For each unit, the first of those that a chain of near-duplicates links it to, or else itself.

    `units` numbers the rows from 0: rows with one number are one text. Letter case, word order, punctuation
    and the values of numbers do not count.
    """
    words, hashes = _word_sets(examples, units)
    sizes = np.diff(words.indptr)
    pairs = np.unique(np.concatenate([_meetings(words, hashes, band) for band in range(_BANDS)]))
    left, right = np.divmod(pairs, len(sizes))
    shared = words[left].multiply(words[right]).sum(axis=1)
    close = shared >= SIMILARITY * (sizes[left] + sizes[right] - shared)
    links = coo_array((close[close], (left[close], right[close])), shape=(len(sizes),) * 2)
    component = connected_components(links, directed=False)[1]
    return np.unique(component, return_index=True)[1][component]


def _word_sets(examples: Examples, units: Ints) -> tuple[csr_array, Ints]:
    """Which words each unit has, as (unit, word), and a hash of each word."""
    coded = examples.words().dictionary_encode()
    plain = ["".join(filter(str.isalnum, word.casefold())) for word in coded.dictionary.to_pylist()]
    plain = ["0" if word.isdigit() else word for word in plain]
    hashes, codes = np.unique([crc32(word.encode()) for word in ["", *plain]], return_inverse=True)
    # Every unit gets the empty word, which punctuation is too, so that none is without words.
    count = int(units.max()) + 1
    rows = np.concatenate([np.arange(count), np.repeat(units, np.diff(examples.bounds))])
    columns = codes[np.concatenate([np.zeros(count, int), 1 + coded.indices.to_numpy()])]
    return csr_array((np.ones(len(rows), bool), (rows, columns))), hashes.astype(np.uint64)


def _meetings(words: csr_array, hashes: Ints, band: int) -> Ints:
    """Each unit that has the same least hashes as an earlier one, paired with the first and the last such."""
    count = words.shape[0]
    key: Ints = np.zeros(count, np.uint64)
    for salt in range(band * _HASHES_PER_BAND, (band + 1) * _HASHES_PER_BAND):
        key = _mixed(
            key ^ np.minimum.reduceat(_mixed(hashes + (salt << 32))[words.indices], words.indptr[:-1])
        )
    order = np.argsort(key, kind="stable")
    first = np.searchsorted(key[order], key[order])
    later = np.flatnonzero(first < np.arange(count))
    return np.concatenate([order[first[later]], order[later - 1]]) * count + np.tile(order[later], 2)


def _mixed(values: Ints) -> Ints:
    """The last steps of SplitMix64."""
    values = (values ^ (values >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> 27)) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> 31)
