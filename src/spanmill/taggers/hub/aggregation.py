"""The ways in which `transformers.pipeline` gets mentions from the tags of pieces.

Its words are the tokenizer's, which end at punctuation, so a mention may start or end inside one of ours.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
from scipy.special import softmax

from spanmill.chain import Chains, decode_chains
from spanmill.engine.pieces import Reader, Windows
from spanmill.engine.tagging import EncoderTagger
from spanmill.spans import FRAGMENT, Floats, Ints, Sentence, SpanArray, bounds_of


class _PieceReader(Reader):
    """Takes each word for the number of a piece, so that every piece is tagged."""

    def split(self, words: list[str], limit: int) -> list[list[int]]:
        return [[int(word)] for word in words]


def weigh_pieces(engine: EncoderTagger, sentences: Sequence[Sentence], aggregation: str) -> Chains:
    reader, bounds = engine.reader, bounds_of(len(sentence.tokens) for sentence in sentences)
    tokens = list(chain.from_iterable(sentence.tokens for sentence in sentences))
    encoded = reader.tokenizer.encode_batch(tokens, add_special_tokens=False)
    pieces = [str(piece) for e in encoded for piece in e.ids or [reader.unknown]]
    token_bounds = bounds_of(max(1, len(e.ids)) for e in encoded)
    read = [Sentence(pieces[a:b]) for a, b in zip(token_bounds[bounds], token_bounds[bounds[1:]])]
    probabilities = softmax(engine.emissions(Windows(read, _PieceReader(**vars(reader)))), axis=1)

    # A unit is what gets one tag: a piece, or a word of the tokenizer.
    word_ids = np.array([word for e in encoded for word in e.word_ids or [0]], np.int64)
    is_first = np.ones(len(pieces), bool) if aggregation == "simple" else np.diff(word_ids, prepend=-1) != 0
    is_first[token_bounds[:-1]] = True
    firsts = np.flatnonzero(is_first)
    units_before = np.searchsorted(firsts, token_bounds)
    scores = np.log(_aggregate(probabilities, firsts, aggregation) + 1e-30)
    units, certainty = decode_chains(scores, engine.moves, engine.tags, units_before[bounds])
    return Chains(_on_tokens(units, units_before, bounds), certainty)


def _aggregate(probabilities: Floats, firsts: Ints, aggregation: str) -> Floats:
    if aggregation == "average":
        return np.add.reduceat(probabilities, firsts)  # decoding scales it
    if aggregation == "max":
        unit = np.repeat(np.arange(len(firsts)), np.diff(firsts, append=len(probabilities)))
        return probabilities[np.lexsort((-probabilities.max(axis=1), unit))[firsts]]
    return probabilities[firsts]


def _on_tokens(units: SpanArray, units_before: Ints, bounds: Ints) -> SpanArray:
    starts = np.searchsorted(units_before, units.starts, side="right") - 1
    ends = np.searchsorted(units_before, units.ends)
    whole = (units_before[starts] == units.starts) & (units_before[ends] == units.ends)
    codes, labels = np.where(whole, units.codes, len(units.labels)), (*units.labels, FRAGMENT)
    return replace(units, bounds=bounds, starts=starts, ends=ends, codes=codes, labels=labels).ordered()
