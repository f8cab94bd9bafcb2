"""Tagging with Flair through spanmill, against Flair's own `predict` on the same weights."""

import json
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import spanmill
from benchmarks.timing import compare, timed
from spanmill.machine import THREAD_POOLS
from spanmill.programs import Program
from spanmill.scoring.matching import micro_f1
from spanmill.spans import Span, SpanArray
from spanmill.taggers.flair.environment import PROGRAM, interpreter

WORDS, BATCH_SIZES, REPEATS = 3000, (1, 4, 16, 64, 256), 3


def start_peer(folder, threads):
    command = [interpreter(), "-I", Path(__file__).with_name("flair_peer.py"), PROGRAM, folder]
    return Program("Flair's predict", command, dict.fromkeys(THREAD_POOLS, str(threads)))


def ask(peer, rows, batch_size, by_token=False):
    return json.loads(peer.ask([json.dumps([rows, batch_size, by_token])])[0])


def best_batch_size(peer, rows):
    """Stops at the first size that is slower, since larger ones can take minutes."""
    seconds = {}
    for size in BATCH_SIZES:
        seconds[size] = ask(peer, rows, size)[0]
        if seconds[size] > min(seconds.values()):
            break
    return min(seconds, key=seconds.get)


def run(arguments):
    """Uses `--model` if that is a Flair model's folder, and else trains the `flair` row briefly."""
    corpus = spanmill.read_corpus(arguments.corpus)
    with TemporaryDirectory() as scratch:
        folder = Path(arguments.model)
        if not (folder / "flair.json").exists():
            folder = Path(scratch, "model")
            spanmill.train(corpus, "flair", folder, settings={"epochs": 3})
        measure(folder, corpus["test"].take(range((corpus["test"].bounds[1:] <= WORDS).sum())))


def measure(folder, test):
    """On one thread, after both have loaded. The peer's time leaves out the pipe; ours includes it."""
    model, peer = spanmill.load(folder, threads=1), start_peer(folder, threads=1)
    rows = test.table["tokens"].to_pylist()
    ask(peer, rows[:8], 8), model.tag_tokens(rows[:8])
    best = best_batch_size(peer, rows)
    seconds, labels = zip(*(ask(peer, rows, best) for _ in range(REPEATS)))
    theirs = [tuple(Span(*span) for span in sorted(spans)) for spans in labels[0]]
    our_seconds, ours = timed(lambda: model.tag_tokens(rows), REPEATS)
    f1 = [micro_f1(test.span_array, SpanArray.from_spans(spans, test.bounds)) for spans in (theirs, ours)]
    differing = sum(a != b for a, b in zip(theirs, ours))
    print(model.origin.spec().settings)
    note = f"micro-F1 {f1[0]:.2f} and {f1[1]:.2f}, {differing} differ"
    compare(f"{len(rows)} sentences, batch of {best}", test.bounds[-1], median(seconds), our_seconds, note)
