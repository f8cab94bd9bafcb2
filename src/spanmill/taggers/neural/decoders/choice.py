"""The decoders by name."""

import logging
from collections.abc import Sequence
from typing import Any

from spanmill.neural.heads import CrfHead, SoftmaxHead
from spanmill.neural.words.encoder import WordEncoder
from spanmill.schemes import tag_names
from spanmill.spans import Sentence, SpanArray
from spanmill.taggers.neural.decoders.base import Decoder, Types
from spanmill.taggers.neural.decoders.characters import CharacterTags
from spanmill.taggers.neural.decoders.nested.boundaries import Boundaries
from spanmill.taggers.neural.decoders.nested.chart import Biaffine, Pyramid
from spanmill.taggers.neural.decoders.nested.forest import forest, levels
from spanmill.taggers.neural.decoders.nested.hypergraph import Hypergraph
from spanmill.taggers.neural.decoders.nested.linearised import Linearised
from spanmill.taggers.neural.decoders.nested.patterns import Patterns
from spanmill.taggers.neural.decoders.nested.reading import Reading
from spanmill.taggers.neural.decoders.nested.transitions import Transitions
from spanmill.taggers.neural.decoders.pointer import Pointer
from spanmill.taggers.neural.decoders.tags import WordTags
from spanmill.taggers.neural.settings import Settings

log = logging.getLogger(__name__)

DECODERS: dict[str, Any] = {
    "softmax": WordTags,
    "crf": WordTags,
    "pointer": Pointer,
    "characters": CharacterTags,
    "patterns": Patterns,
    "pyramid": Pyramid,
    "biaffine": Biaffine,
    "boundaries": Boundaries,
    "hypergraph": Hypergraph,
    "transitions": Transitions,
    "linearised": Linearised,
    "reading": Reading,
}


def mentions_for(decoder: type[Decoder], gold: SpanArray) -> SpanArray:
    """Those that it is given to learn. Says how many a nested decoder cannot."""
    if not decoder.nests:
        return gold
    trees = forest(gold)
    if crossing := len(gold) - len(trees):
        log.warning("%s mentions cross an earlier one, and are not learnt.", f"{crossing:,}")
    shared = int(((trees.starts[1:] == trees.starts[:-1]) & (trees.ends[1:] == trees.ends[:-1])).sum())
    if shared and decoder.one_type_an_extent:
        log.warning(
            "%s mentions have the same words as one of another type, and are not learnt. "
            "The hypergraph decoder learns both.",
            f"{shared:,}",
        )
    return trees


def types_of(
    decoder: type[Decoder], mentions: SpanArray, sentences: Sequence[Sentence], descriptions: dict[str, str]
) -> Types:
    return Types(
        labels=mentions.labels,
        longest=int((mentions.ends - mentions.starts).max(initial=1)),
        depth=int(levels(mentions).max(initial=0)) + 1 if decoder.nests else 1,
        inventory=decoder.inventory(mentions, sentences, descriptions),
    )


def decoder_for(settings: Settings, encoder: WordEncoder, types: Types) -> Decoder:
    match settings.decoder:
        case "softmax" | "crf":
            head = CrfHead if settings.decoder == "crf" else SoftmaxHead
            return WordTags(head(encoder.width, tag_names(types.labels, settings.scheme)), settings.scheme)
        case "reading":
            return Reading(encoder, types)
    return DECODERS[settings.decoder](encoder.width, types)
