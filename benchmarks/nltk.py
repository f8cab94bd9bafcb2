"""NLTK's chunker, against `ne_chunk_sents`. Neither side's time holds the loading of its weights."""

from tempfile import TemporaryDirectory

import nltk

import spanmill
from benchmarks.timing import compare, timed
from spanmill.taggers.nltk.tagger import Tagger

SENTENCES = 500


def chunks(tree):
    start = 0
    for node in tree:
        size = len(node) if isinstance(node, nltk.Tree) else 1
        if isinstance(node, nltk.Tree):
            yield spanmill.Span(start, start + size, node.label())
        start += size


def run(arguments):
    corpus = spanmill.read_corpus(arguments.corpus)
    sentences = corpus["test"].sentences()[:SENTENCES]
    tokens = [sentence.tokens for sentence in sentences]
    chunker, tagger = nltk.chunk.ne_chunker(), Tagger()
    peer_seconds, trees = timed(lambda: list(chunker.parse_sents(nltk.pos_tag_sents(tokens))), 3)
    our_seconds, spans = timed(lambda: tagger.tag(sentences), 3)
    differing = sum(ours != tuple(chunks(tree)) for ours, tree in zip(spans, trees))
    words = sum(map(len, tokens))
    compare(f"{len(tokens):,} sentences", words, peer_seconds, our_seconds, f"{differing} differ")
    with TemporaryDirectory() as scratch:
        model = spanmill.train(corpus, "nltk", f"{scratch}/model")
        print(f"{arguments.corpus} test, micro-F1 {spanmill.evaluate(model, corpus['test']).micro.f1:.2f}")
