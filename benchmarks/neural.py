"""`bilstm-cnn-crf` against a Flair LSTM-CRF of the same size, on the same vectors and one thread."""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

import spanmill
from benchmarks.flair import REPEATS, ask, best_batch_size, start_peer
from benchmarks.timing import compare, timed
from spanmill.catalog import parse_tagger
from spanmill.neural.words.lookups import Pretrained
from spanmill.runs import Run
from spanmill.scoring.matching import micro_f1
from spanmill.spans import Span, SpanArray
from spanmill.taggers.neural.vectors import read_vectors

VECTORS, HIDDEN, EPOCHS = "en_core_web_lg", 200, 1
TRAINING_WORDS, TAGGED_WORDS, FEW_WORDS = 16_000, 10_000, 500


def spread(examples, words):
    """About so many words, from all over the split."""
    return examples.take(range(0, len(examples), max(1, examples.bounds[-1] // words)))


def write_vectors(path, *splits):
    """Of these splits' words alone, so that reading the file takes neither side long."""
    part = Pretrained(read_vectors(VECTORS)).eval()
    words = sorted({word for split in splits for word in split.words().to_pylist() if " " not in word})
    table = part(part.codes(words)).numpy()
    rows = b"".join(f"{word} ".encode() + np.float32(row).tobytes() for word, row in zip(words, table))
    path.write_bytes(f"{len(words)} {table.shape[1]}\n".encode() + rows)


def train(row, examples, validation, folder):
    """The tagger, and the seconds that `examples` take beyond a few of them, which leaves out starting up."""
    spec, seconds = parse_tagger("timed", row | {"hidden_size": HIDDEN, "epochs": EPOCHS}, ""), []
    few = spread(examples, FEW_WORDS)
    for given in (few, examples):
        started = time.perf_counter()
        run = Run(seed=1, threads=1, checkpoints=folder / "checkpoints")
        tagger = spec.tagger_class().train(spec.settings, given, validation, run)
        seconds.append(time.perf_counter() - started)
    return tagger, seconds[1] - seconds[0]


def run(arguments):
    corpus = spanmill.read_corpus(arguments.corpus)
    examples, tagged = spread(corpus["train"], TRAINING_WORDS), spread(corpus["validation"], TAGGED_WORDS)
    with TemporaryDirectory() as scratch:
        folder, validation = Path(scratch), spread(tagged, FEW_WORDS)
        write_vectors(vectors := folder / "vectors.bin", examples, tagged)
        row = {"family": "neural", "representations": ["vectors", "character-cnn"], "vectors": str(vectors)}
        train(row, validation, validation, folder)  # pays for imports, which Flair pays for each time
        ours, our_seconds = train(row, examples, validation, folder)
        row = {"family": "flair", "embeddings": [f"vectors:{vectors}", "characters"]}
        flair, peer_seconds = train(row, examples, validation, folder)
        words = EPOCHS * (examples.bounds[-1] - spread(examples, FEW_WORDS).bounds[-1])
        compare("training", words, peer_seconds, our_seconds, f"{examples.bounds[-1]:,} words")
        flair.save(folder)
        tag(ours, start_peer(folder, threads=1), tagged)


def tag(tagger, peer, examples):
    """Flair's own `predict` gets its best batch size, and its time leaves out the pipe."""
    rows, sentences = examples.table["tokens"].to_pylist(), examples.sentences()
    ask(peer, rows[:8], 8)
    best = best_batch_size(peer, rows[:256])
    seconds, labels = zip(*(ask(peer, rows, best) for _ in range(REPEATS)))
    theirs = [tuple(Span(*span) for span in sorted(spans)) for spans in labels[0]]
    our_seconds, ours = timed(lambda: tagger.tag(sentences), REPEATS)
    f1 = [micro_f1(examples.span_array, SpanArray.from_spans(s, examples.bounds)) for s in (theirs, ours)]
    note = f"validation micro-F1 {f1[0]:.2f} and {f1[1]:.2f}"
    compare(f"tagging, batch of {best}", examples.bounds[-1], median(seconds), our_seconds, note)
