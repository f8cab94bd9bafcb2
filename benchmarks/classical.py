"""The classical taggers on one thread, against NLTK's HMM and scikit-learn pipelines on the same features."""

import warnings
from functools import cache, partial
from importlib import import_module
from pathlib import Path

from nltk.probability import WittenBellProbDist
from nltk.tag.hmm import HiddenMarkovModelTrainer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline

import spanmill
from benchmarks.crf import python_features
from benchmarks.timing import compare, timed
from spanmill.catalog import parse_tagger
from spanmill.classical.features import describe
from spanmill.runs import Run
from spanmill.schemes import Tags, chunk, encode
from spanmill.scoring.matching import micro_f1
from spanmill.spans import SpanArray

RUN = Run(seed=1, threads=1, checkpoints=Path("unused"))


def token_features(sentences):
    once = cache(describe)  # like spanmill, the peer looks at each distinct word once
    return [token for sentence in sentences for token in python_features(sentence.tokens, once)]


def train_pipeline(spec, train):
    """Our solver and settings, as a user of scikit-learn would put them together."""
    solver = import_module(spec.module).solver(spec.settings, RUN.seed)
    gold = encode(train.span_array.outermost(), spec.settings.scheme)
    pipeline = make_pipeline(CountVectorizer(analyzer=list, dtype="float32"), solver)
    with warnings.catch_warnings(action="ignore"):
        return pipeline.fit(token_features(train.sentences()), gold.codes), gold.names


def pipeline_peer(spec, train):
    pipeline, names = train_pipeline(spec, train)
    return lambda test: Tags(pipeline.predict(token_features(test.sentences())), names, test.bounds)


def nltk_peer(spec, train):
    gold = encode(train.span_array.outermost(), spec.settings.scheme).to_lists()
    labelled = [list(zip(sentence.tokens, tags)) for sentence, tags in zip(train.sentences(), gold)]
    hmm = HiddenMarkovModelTrainer().train_supervised(
        labelled, lambda c, bins: WittenBellProbDist(c, bins + 1)
    )
    return lambda test: Tags.from_lists([hmm.best_path(list(s.tokens)) for s in test.sentences()])


PEERS = {"hmm": nltk_peer, "maxent": pipeline_peer, "svm": pipeline_peer, "boosted_trees": None}


def run(arguments):
    corpus = spanmill.read_corpus(arguments.corpus)
    for family, make_peer in PEERS.items():
        measure(corpus, family, make_peer)


def measure(corpus, family, make_peer):
    spec, train, test = parse_tagger(family, {"family": family}, ""), corpus["train"], corpus["test"]
    training, tagger = timed(partial(spec.tagger_class().train, spec.settings, train, None, RUN), repeats=1)
    seconds, spans = timed(lambda: tagger.tag(test.sentences()), repeats=3)
    f1, words = micro_f1(test.span_array, SpanArray.from_spans(spans, test.bounds)), test.bounds[-1]
    print(f"{family}: micro-F1 {f1:.2f}, trained in {training:.1f} s, {words / seconds:,.0f} words/s")
    if make_peer:
        peer_seconds, tags = timed(partial(make_peer(spec, train), test), repeats=1)
        compare(
            "", words, peer_seconds, seconds, f"peer's micro-F1 {micro_f1(test.span_array, chunk(tags)):.2f}"
        )
