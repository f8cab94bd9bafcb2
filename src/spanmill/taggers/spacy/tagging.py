"""Runs a pipeline over sentences, in batches of like length."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from spanmill.engine.batching import even_batches
from spanmill.spans import Ints, Sentence, Span
from spanmill.taggers.spacy.docs import to_doc, to_spans
from spanmill.taggers.spacy.encoder import count_pieces, encoder_of

_BATCH = 2048  # words, or an encoder's pieces
_STEP = 4  # An encoder pads a sentence by fewer pieces than this.


def find_spans(nlp: Language, sentences: Sequence[Sentence]) -> list[tuple[Span, ...]]:
    found: list[tuple[Span, ...]] = [()] * len(sentences)
    places = np.flatnonzero([len(sentence.tokens) for sentence in sentences])
    for batch in _batches(nlp, [sentences[place].tokens for place in places.tolist()]):
        docs = [to_doc(nlp.vocab, sentences[place].tokens) for place in places[batch]]
        for place, doc in zip(places[batch], _annotate(nlp, docs)):
            found[place] = to_spans(doc)
    return found


def is_plain_cnn(nlp: Language) -> bool:
    """It has a greedy recogniser, and nothing else that could set entities."""
    kinds = [nlp.get_pipe_meta(name).factory for name in nlp.pipe_names]
    return kinds in (["ner"], ["tok2vec", "ner"])


def _batches(nlp: Language, sentences: list[Sequence[str]]) -> list[Ints]:
    if not sentences:
        return []
    if encoder := encoder_of(nlp):
        pieces = np.array(count_pieces(encoder, list(map(" ".join, sentences))))
        return [batch for batch, _ in even_batches(pieces, _BATCH, _STEP)]
    # A CNN pads nothing, but its recogniser takes a step for each word of a batch's longest sentence.
    lengths = np.array(list(map(len, sentences)))
    order = np.argsort(lengths, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(np.cumsum(lengths[order]) // _BATCH)) + 1)


def _annotate(nlp: Language, docs: list[Doc]) -> list[Doc]:
    if not is_plain_cnn(nlp):
        return list(nlp.pipe(docs, batch_size=len(docs)))
    name, recogniser = nlp.pipeline[-1]
    docs = list(nlp.pipe(docs, batch_size=len(docs), disable=[name]))
    _recognise(recogniser, docs)
    return docs


def _recognise(recogniser: Any, docs: list[Doc]) -> None:
    """The steps that spaCy takes in training. Its loop for tagging is tied to its own, slower products."""
    scorer = recogniser.model.predict(docs)
    unfinished = states = recogniser.moves.init_batch(docs)
    while unfinished:
        unfinished = recogniser.transition_states(unfinished, scorer.predict(unfinished))
    scorer.clear_memory()
    recogniser.set_annotations(docs, states)
