"""CRF tagging, against CRFsuite with the same features built in Python."""

from functools import cache
from tempfile import TemporaryDirectory

import pycrfsuite

import spanmill
from benchmarks.timing import compare, timed
from spanmill.classical.features import describe
from spanmill.schemes import Tags, chunk, encode
from spanmill.taggers.crf.settings import Settings
from spanmill.taggers.crf.tagger import crfsuite_parameters

EDGE = ("<edge>",) * len(describe("x"))


def python_features(tokens, describe=describe):
    """The features of `TEMPLATES`, written out as a user of CRFsuite would."""
    words = [EDGE, EDGE, *map(describe, tokens), EDGE, EDGE]
    return [
        [
            *(f"a{w[0]}", f"b{w[1]}", f"c{w[2]}", f"d{w[3]}", f"e{w[4]}", f"f{w[5]}", f"g{w[6]}"),
            *(f"h{w[7]}", f"i{w[8]}", f"j{w[9]}", f"k{w[10]}", f"l{w[11]}", f"m{w[12]}"),
            *(f"n{pp[1]}", f"o{p[1]}", f"p{n[1]}", f"q{nn[1]}", f"r{pp[3]}", f"s{p[3]}", f"t{n[3]}"),
            *(f"u{nn[3]}", f"v{p[2]}", f"w{n[2]}", f"x{p[10]}", f"y{n[10]}"),
            *(f"A{p[1]} {w[1]}", f"B{w[1]} {n[1]}", f"C{p[1]} {w[3]}", f"D{w[3]} {n[1]}"),
            *(f"E{p[3]} {w[3]}", f"F{w[3]} {n[3]}", f"G{p[3]} {w[3]} {n[3]}"),
        ]
        for pp, p, w, n, nn in zip(words, words[1:], words[2:], words[3:], words[4:])
    ]


def train_peer(train, settings, path):
    trainer = pycrfsuite.Trainer(params=crfsuite_parameters(settings), verbose=False)
    gold = encode(
        train.span_array.outermost(), settings.scheme_for(len(train.span_array.counts()))
    ).to_lists()
    for sentence, tags in zip(train.sentences(), gold):
        trainer.append(python_features(sentence.tokens), tags)
    trainer.train(path)
    peer = pycrfsuite.Tagger()
    peer.open(path)
    return peer


def tag_with_peer(peer, sentences):
    once = cache(describe)  # like spanmill, the peer looks at each distinct word once
    return [peer.tag(python_features(tokens, once)) for tokens in sentences]


def run(arguments):
    corpus = spanmill.read_corpus(arguments.corpus)
    with TemporaryDirectory() as scratch:
        model = spanmill.train(corpus, "crf", f"{scratch}/ours")
        peer = train_peer(corpus["train"], Settings(**model.manifest.settings), f"{scratch}/peer")
    test = corpus["test"].table["tokens"].to_pylist()
    print(f"{arguments.corpus} test, micro-F1 {spanmill.evaluate(model, corpus['test']).micro.f1:.2f}")
    for size in (100, 1000, len(test)):
        measure(peer, model, test[:size])


def measure(peer, model, sentences):
    peer_seconds, tags = timed(lambda: tag_with_peer(peer, sentences))
    our_seconds, spans = timed(lambda: model.tag_tokens(sentences))
    differing = sum(a != b for a, b in zip(spans, chunk(Tags.from_lists(tags)).to_spans()))
    words = sum(map(len, sentences))
    compare(f"{len(sentences):,} sentences", words, peer_seconds, our_seconds, f"{differing} differ")
