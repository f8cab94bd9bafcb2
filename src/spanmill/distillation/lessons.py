"""What a student learns from: labelled sentences, and documents that the teacher labels."""

import logging
from collections.abc import Sequence

import pyarrow as pa

from spanmill.corpora.splitting import complete_splits
from spanmill.corpora.unseen import unseen
from spanmill.errors import SpanmillError
from spanmill.models.backends import open_tagger
from spanmill.models.choosing import choose_backend
from spanmill.models.origin import Origin
from spanmill.models.texts import sentences_of
from spanmill.spans import SpanArray, bounds_of
from spanmill.tables import Corpus, Examples

log = logging.getLogger(__name__)

_MIN_ENTITIES = 100  # in documents that are all there is to learn from


def lessons(teacher: Origin, labelled: Corpus | None, texts: Sequence[str], threads: int) -> Corpus:
    """Train and validation splits. The teacher's labels validate only where there are no others."""
    if not labelled:
        taught = _labelled_by(teacher, texts, {}, threads)
        if len(taught.span_array) < _MIN_ENTITIES:
            raise SpanmillError(
                f"the model finds only {len(taught.span_array)} entities in these documents, and a student "
                f"needs at least {_MIN_ENTITIES}. Give more documents, or labelled data."
            )
        return complete_splits({"train": taught}, ("validation",))
    corpus = complete_splits(labelled, ("validation",))
    if foreign := sorted(corpus["train"].span_array.counts().keys() - set(teacher.manifest.labels)):
        raise SpanmillError(
            f"the data has types that the model lacks: {', '.join(foreign)}. The model's are "
            f"{', '.join(teacher.manifest.labels)}. Give data with those, or only --documents."
        )
    train = corpus["train"]
    if texts:
        train = Examples.concatenate([train, _labelled_by(teacher, texts, corpus, threads)])
    return {"train": train, "validation": corpus["validation"]}


def _labelled_by(teacher: Origin, texts: Sequence[str], known: Corpus, threads: int) -> Examples:
    """Each sentence once, and none that is `known`, however that was split into words."""
    tagger = open_tagger(teacher, choose_backend(teacher, texts, threads), threads)
    sentences = unseen(sentences_of(texts, tagger, teacher.manifest.style), known.values())
    words = pa.array([word for sentence in sentences for word in sentence.tokens], pa.string())
    log.info("labelling %s words of the documents with %s", f"{len(words):,}", teacher.manifest.tagger)
    spans = SpanArray.from_spans(tagger.tag(sentences), bounds_of(len(s.tokens) for s in sentences))
    places = {"source": ["model-labelled"] * len(sentences), "line": range(1, len(sentences) + 1)}
    return Examples.build(words, spans, **places)
