"""spaCy models on one thread, against `nlp.pipe` on the same weights and tokens at its best batch size.

It trains `spacy-sm` and `spacy-lg` briefly, unless `--model` is the folder of a spaCy model.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
from spacy.tokens import Doc

import spanmill
from benchmarks.timing import compare, timed
from spanmill.scoring.matching import micro_f1
from spanmill.spans import SpanArray

EPOCHS = 1
CNN = {"count": 1000, "batch_sizes": (32, 256, 1000), "repeats": 3}
ENCODER = {"count": 100, "batch_sizes": (2, 8, 128), "repeats": 1}


def run(arguments):
    corpus = spanmill.read_corpus(arguments.corpus)
    if Path(arguments.model, "spacy").is_dir():
        measure(Path(arguments.model), corpus["test"])
        return
    for name in ("spacy-sm", "spacy-lg"):
        with TemporaryDirectory() as scratch:
            spanmill.train(corpus, name, f"{scratch}/model", settings={"epochs": EPOCHS}, threads=1)
            measure(Path(scratch, "model"), corpus["test"])


def measure(folder, test):
    model, nlp = spanmill.load(folder, threads=1), spacy.load(folder / "spacy")
    plan = ENCODER if "transformer" in nlp.pipe_names else CNN
    test = test.take(range(min(len(test), plan["count"])))
    sentences = test.table["tokens"].to_pylist()

    def pipe(sentences, size):
        docs = nlp.pipe((Doc(nlp.vocab, words=words) for words in sentences), batch_size=size)
        return [tuple(spanmill.Span(e.start, e.end, e.label_) for e in doc.ents) for doc in docs]

    pipe(sentences[:4], 4), model.tag_tokens(sentences[:4])  # warms both up
    our_seconds, ours = timed(lambda: model.tag_tokens(sentences), plan["repeats"])
    (peer_seconds, theirs), size = min(
        (timed(lambda size=size: pipe(sentences, size), plan["repeats"]), size)
        for size in plan["batch_sizes"]
    )
    f1 = micro_f1(test.span_array, SpanArray.from_spans(ours, test.bounds))
    note = f"batch {size}, {sum(a != b for a, b in zip(ours, theirs))} differ, micro-F1 {f1:.2f}"
    title = f"{model.manifest.tagger}, {len(test):,} sentences"
    compare(title, sum(map(len, sentences)), peer_seconds, our_seconds, note)
