"""Every metric from lists of tags, against seqeval's classification report on the same lists."""

import random

from seqeval.metrics import classification_report

import spanmill
from benchmarks.timing import compare, timed
from spanmill.tables import Examples

SIZES = (50_000, 1_000_000)
ERROR_RATE = 0.02


def run(arguments):
    corpus = Examples.concatenate(list(spanmill.read_corpus(arguments.corpus).values()))
    sentences = corpus.table["tags"].to_pylist()
    names = sorted({tag for tags in sentences for tag in tags})
    draw = random.Random(0)
    print(f"sentences drawn from {arguments.corpus}, with {ERROR_RATE:.0%} of tags replaced at random")
    for size in SIZES:
        gold = draw.choices(sentences, k=size * len(corpus) // corpus.bounds[-1])
        predicted = [[draw.choice(names) if draw.random() < ERROR_RATE else t for t in tags] for tags in gold]
        measure(gold, predicted)


def measure(gold, predicted):
    peer, report = timed(lambda: classification_report(gold, predicted, output_dict=True), repeats=3)
    ours, scores = timed(lambda: spanmill.score(gold, predicted))
    words = sum(map(len, gold))
    note = f"F1 {100 * report['micro avg']['f1-score']:.4f} and {scores.micro.f1:.4f}"
    compare(f"{words:,} tokens", words, peer, ours, note)
