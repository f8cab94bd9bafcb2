"""Rebuilds a corpus as text files, and scores what was found in them against its gold spans."""

import re
import textwrap
from itertools import groupby

import numpy as np
import pyarrow.parquet as pq

import spanmill
from spanmill.words import locate

MOST_WORDS = 50_000
SENTENCES_PER_FILE = 20  # where a corpus has no documents


def untokenized(tokens):
    """Roughly as it was typed."""
    text = re.sub(r" (?=[.,;:!?)%]( |$)|n't |'(s|re|ve|ll|d|m) )|(?<=[($]) ", "", " ".join(tokens))
    return re.sub(r'" ([^"]*) "', r'"\1"', text)


def wrapped(tokens):
    return textwrap.fill(untokenized(tokens), 72, break_long_words=False, break_on_hyphens=False)


# How a sentence is written, and what separates two.
LAYOUTS = {
    "lines": (" ".join, "\n"),
    "prose": (untokenized, "\n"),
    "wrapped": (wrapped, "\n\n"),
    "one line": (" ".join, " "),
}


def rebuild(examples, layout):
    """Each document's text, and the gold spans as (document, start, end, label)."""
    write, separator = LAYOUTS[layout]
    rows = list(enumerate(zip(examples.sentences(), examples.spans())))
    texts, gold = [], set()
    for _, document in groupby(rows, lambda row: row[1][0].doc_id or row[0] // SENTENCES_PER_FILE):
        text = ""
        for _, (sentence, spans) in document:
            start, text = len(text), text + write(sentence.tokens) + separator
            offsets = locate(sentence.tokens, text, start)
            gold |= {(len(texts), offsets[s.start][0], offsets[s.end - 1][1], s.label) for s in spans}
        texts.append(text)
    return texts, gold


def write_files(texts, folder):
    folder.mkdir()
    for number, text in enumerate(texts):
        (folder / f"{number:06d}.txt").write_bytes(text.encode())


def found_in(out):
    rows = pq.read_table(out / "entities").to_pylist()
    return {(int(row["source"][-10:-4]), row["start"], row["end"], row["label"]) for row in rows}


def f1(gold, found):
    return 200 * len(gold & found) / (len(gold) + len(found))


def first_words(corpus):
    test = spanmill.read(corpus, "test")
    return test.take(np.flatnonzero(test.bounds[:-1] < MOST_WORDS))


def run(arguments):
    """What splitting sentences and words costs a model in fp32."""
    test, model = first_words(arguments.corpus), spanmill.load(arguments.model, exact=True)
    texts, gold = rebuild(test, "lines")
    found = {(n, e.start, e.end, e.label) for n, entities in enumerate(model.tag(texts)) for e in entities}
    print(
        f"F1 on gold tokens {spanmill.evaluate(model, test).micro.f1:.2f}, on the files {f1(gold, found):.2f}"
    )
