from collections import Counter
from itertools import pairwise
from math import prod

import numpy as np
import pytest

from spanmill import Sentence, Span
from spanmill.schemes import encode
from spanmill.taggers.hmm.lexicon import classes
from tests.taggers.classical import best_mentions, examples, fit, legal_paths, may_follow, mentions
from tests.taggers.contract import Contract


def plain_hmm(train, settings):
    """The tags, and the probability of a path with its words, up to a factor that all paths share."""
    gold = encode(train.span_array, "IOBES").to_lists()
    pairs = [pair for s, tags in zip(train.sentences(), gold) for pair in zip(s.tokens, tags)]
    words, tags = Counter(word for word, _ in pairs), Counter(tag for _, tag in pairs)
    moves = Counter(move for path in gold for move in pairwise((None, *path, None)))

    def move(before, after):
        counts = {tag: moves[before, tag] + 0.1 for tag in (*tags, None) if may_follow(before, tag)}
        return counts[after] / sum(counts.values())

    def emission(word, tag):
        belief = tags[tag] / len(pairs)
        for kind, name in enumerate(classes(word)):
            alike = [
                t for w, t in pairs if classes(w)[kind] == name and (kind > 3 or words[w] <= settings.rare)
            ]
            belief = (alike.count(tag) + settings.smoothing * belief) / (len(alike) + settings.smoothing)
        return belief / tags[tag]

    def weigh(tokens):
        emitted = {(word, tag): emission(word, tag) for word in tokens for tag in tags}
        return {
            path: prod(map(emitted.get, zip(tokens, path)))
            * prod(move(*m) for m in pairwise((None, *path, None)))
            for path in legal_paths(tags, len(tokens))
        }

    return weigh


@pytest.mark.parametrize("seed", range(5))
def test_mentions_and_confidences_equal_enumeration(seed):
    random, known = (
        np.random.default_rng(seed),
        ["Orla", "Venn", "VENN", "ran", "began", "to", "4x", "Ostrel"],
    )

    def labelled():
        start, length = random.integers(0, 2), random.integers(1, 4)
        return random.choice(known, 4).tolist(), [Span(start, start + length, str(random.choice(["A", "B"])))]

    train = examples(*(labelled() for _ in range(9)))
    spec, tagger = fit("hmm", train, rare=4, smoothing=0.7)
    weigh = plain_hmm(train, spec.settings)
    sentences = [random.choice([*known, "orla", "Fenn", "?"], n).tolist() for n in (1, 2, 3, 4, 4)]
    found = tagger.tag([Sentence(tokens) for tokens in sentences])
    assert any(found)
    for tokens, spans in zip(sentences, found):
        assert mentions(spans) == pytest.approx(best_mentions(weigh(tokens)), abs=1e-4)


def test_an_unknown_word_takes_after_its_class():
    words = {"PER": ["Orla", "Venn", "Tamsin"], "DRUG": ["zorvexin", "pelloxin"], "CODE": ["K-12", "B-7"]}
    named = [([word], [Span(0, 1, label)]) for label, some in words.items() for word in some]
    _, tagger = fit("hmm", examples(*named, *(([word], []) for word in ("walked", "opened", "tried"))))
    found = tagger.tag([Sentence([word]) for word in ("Idris", "maltoxin", "Q-400", "jumped", "ZORVEXIN")])
    assert [[span.label for span in spans] for spans in found] == [["PER"], ["DRUG"], ["CODE"], [], ["DRUG"]]


class TestContract(Contract):
    @pytest.fixture(scope="class")
    @classmethod
    def row(cls):
        return {"family": "hmm"}
