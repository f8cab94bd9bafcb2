"""Small data and slow answers for the tests of the classical families."""

from itertools import pairwise, product

from benchmarks.classical import RUN
from spanmill.catalog import parse_tagger
from spanmill.spans import Sentence
from spanmill.tables import Examples


def examples(*labelled):
    """From pairs of tokens and spans."""
    return Examples.of([Sentence(tokens) for tokens, _ in labelled], [spans for _, spans in labelled])


def fit(family, train, **settings):
    spec = parse_tagger(family, {"family": family, **settings}, "")
    return spec, spec.tagger_class().train(spec.settings, train, None, RUN)


def may_follow(before, after):
    """In IOBES, where None is the sentence's edge."""
    is_open, continues = (before or "O")[0] in "BI", (after or "O")[0] in "IE"
    return is_open == continues and (not is_open or before[2:] == after[2:])


def legal_paths(tags, length):
    paths = product(tags, repeat=length)
    return [path for path in paths if all(may_follow(*move) for move in pairwise((None, *path, None)))]


def best_mentions(weights):
    """From each path's weight, the best one's (start, end, type), with the share of its least certain tag."""
    best, total = max(weights, key=weights.get), sum(weights.values())
    shares = [sum(w for path, w in weights.items() if path[i] == tag) / total for i, tag in enumerate(best)]
    starts = [i for i, tag in enumerate(best) if tag[0] in "BS"]
    ends = [i + 1 for i, tag in enumerate(best) if tag[0] in "ES"]
    return {(start, end, best[start][2:]): min(shares[start:end]) for start, end in zip(starts, ends)}


def mentions(spans):
    return {(span.start, span.end, span.label): span.score for span in spans}
