"""Made-up studies: random gold spans, spoilt at a chosen rate and scored by the real scorer."""

import random
import zlib
from functools import partial

import numpy as np
import pyarrow as pa
import pytest

from spanmill.results import CellResult, CorpusResult, SeedResult, Speed, SplitStatistics, StudyResults, Units
from spanmill.scoring.breakdowns import by_novelty
from spanmill.scoring.scores import score_spans
from spanmill.spans import Span, SpanArray, bounds_of

TOKENS = 16
TYPES = ("person", "location", "group", "product", "corporation", "creative-work")


def gold_sentence(rng, types):
    starts = sorted(rng.sample([0, 5, 10], rng.randint(0, 3)))
    labels = rng.choices(types, [1 / (rank + 1) ** 1.5 for rank in range(len(types))], k=len(starts))
    return [
        Span(start, start + rng.choice([1, 1, 2, 2, 3, 4]), label) for start, label in zip(starts, labels)
    ]


def spoilt(rng, gold, types, skill):
    found = [Span(15, 16, rng.choice(types))] if rng.random() > 0.7 + 0.3 * skill else []
    for span in gold:
        wrong = [
            [],
            [Span(span.start, span.end + 1, span.label)],
            [Span(span.start, span.end, rng.choice(types))],
        ]
        found += [span] if rng.random() < skill else rng.choice(wrong)
    return found


def seed_result(gold, types, skill, seed, salt):
    rng = random.Random(f"{salt} {seed}")
    predicted = [spoilt(rng, sentence, types, skill) for sentence in gold]
    bounds = bounds_of([TOKENS] * len(gold))
    words = pa.array(np.random.default_rng(0).choice(list("abcd"), bounds[-1]).tolist())
    arrays = (SpanArray.from_spans(spans, bounds) for spans in (gold, predicted))
    novelty = partial(by_novelty, words=words, known=pa.array(["a", "b", "c", "a b"]))
    scores = score_spans(*arrays, novelty=novelty)
    correct = [len(set(g) & set(p)) for g, p in zip(gold, predicted)]
    units = Units(list(map(len, gold)), list(map(len, predicted)), correct)
    return SeedResult(seed, scores, scores.micro.f1 + rng.random(), units)


def corpus_result(name, gold, types):
    counts = SpanArray.from_spans(gold, bounds_of([TOKENS] * len(gold))).counts()
    missing = [label for label in types if label not in counts]
    test = SplitStatistics(len(gold), TOKENS * len(gold), 0, counts, 0, 2, 1, missing)
    train = SplitStatistics(3394, 62730, 12, dict.fromkeys(types, 330), 0, 103, 0, [])
    splits = {"train": train, "test": test}
    return CorpusResult(name.upper(), "CC BY 4.0", "Doe et al. 2017", "made up", splits, {"illegal tags": 22})


def study(skills, *, seeds=1, sentences=60, types=TYPES, speeds=None):
    """`skills` is {corpus: {tagger: share of mentions found, or the reason why there is no result}}."""
    corpora, cells = {}, []
    for corpus, row in skills.items():
        rng = random.Random(corpus)
        gold = [gold_sentence(rng, types) for _ in range(sentences)]
        corpora[corpus] = corpus_result(corpus, gold, types)
        for tagger, skill in row.items():
            if isinstance(skill, str):
                cells.append(CellResult(corpus, tagger, [], skill, None))
                continue
            runs = [seed_result(gold, types, skill, seed, (corpus, skill)) for seed in range(seeds)]
            size = zlib.crc32(tagger.encode()) // 40
            speed = Speed(speeds[tagger], 2, "AMD EPYC", size) if tagger in (speeds or {}) else None
            cells.append(CellResult(corpus, tagger, runs, None, speed))
    taggers = {cell.tagger: f"The tagger called {cell.tagger}" for cell in cells}
    return StudyResults("quick", "Cheap taggers on public corpora", 0.05, corpora, taggers, cells)


@pytest.fixture(scope="session")
def make_study():
    return study
