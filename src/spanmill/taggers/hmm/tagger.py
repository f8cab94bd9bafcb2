"""Tags are the hidden states and words are what they emit. Training is counting."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from spanmill.chain import FORBIDDEN, Chains, decode_chains
from spanmill.classical.storage import load_parts, save_parts
from spanmill.classical.tagging import ChainTagger, gold_tags
from spanmill.runs import Run
from spanmill.schemes import Tags, legal_moves
from spanmill.spans import Floats, Sentence, bounds_of, distinct_words
from spanmill.tables import Examples
from spanmill.taggers.hmm.lexicon import Lexicon, numbered
from spanmill.taggers.hmm.settings import Settings

_UNSEEN_MOVE = 0.1  # added to the count of every legal move


@dataclass(frozen=True, eq=False)
class Tagger(ChainTagger):
    lexicon: Lexicon
    tags: tuple[str, ...]
    moves: Floats  # log P(to | from), as in `chain`

    @classmethod
    def train(cls, settings: Settings, train: Examples, validation: Examples, run: Run) -> Self:
        gold = gold_tags(train.span_array, settings.scheme)
        words, word_at = distinct_words(train.sentences())
        seen = np.zeros((len(words), len(gold.names)), np.int32)
        np.add.at(seen, (word_at, gold.codes), 1)
        return cls(Lexicon.fit(words, seen, settings.rare, settings.smoothing), gold.names, _moves(gold))

    def weigh(self, sentences: Sequence[Sentence]) -> Chains:
        words, word_at = distinct_words(sentences)
        bounds = bounds_of(len(sentence.tokens) for sentence in sentences)
        return decode_chains(self.lexicon.emissions(words)[word_at], self.moves, self.tags, bounds)

    def save(self, folder: Path) -> None:
        arrays = {"counts": self.lexicon.counts, "prior": self.lexicon.prior, "moves": self.moves}
        save_parts(folder / "hmm", arrays, {"tags": self.tags, "classes": list(self.lexicon.row_of)})

    @classmethod
    def load(cls, settings: Settings, folder: Path, threads: int) -> Self:
        parts = load_parts(folder / "hmm")
        lexicon = Lexicon(numbered(parts["classes"]), parts["counts"], parts["prior"], settings.smoothing)
        return cls(lexicon, tuple(parts["tags"]), parts["moves"])


def _moves(gold: Tags) -> Floats:
    states = np.insert(gold.codes, np.unique(gold.bounds), len(gold.names))  # with an edge between sentences
    legal = legal_moves(gold.names)
    counts = _UNSEEN_MOVE * legal
    np.add.at(counts, (states[:-1], states[1:]), 1)
    shares = counts / counts.sum(axis=1, keepdims=True)
    return np.log(shares, out=np.full_like(shares, FORBIDDEN), where=legal)
