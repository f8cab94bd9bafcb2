"""Makes an untrained pipeline from spaCy's own configuration, or loads a trained one."""

from pathlib import Path
from typing import Any

import spacy
from spacy.cli.init_config import init_config
from spacy.language import Language

from spanmill.errors import SpanmillError
from spanmill.spacy_loading import load_pipeline
from spanmill.taggers.spacy import encoder
from spanmill.taggers.spacy.settings import Settings

_SYNTAX = {"tagger", "morphologizer", "parser", "senter", "attribute_ruler", "lemmatizer"}


def new_pipeline(settings: Settings) -> Language:
    try:
        nlp = spacy.util.load_model_from_config(_config(settings), auto_fill=True)
    except ImportError as error:
        raise SpanmillError(f"language {settings.language!r}: {error}") from None
    if settings.vectors:
        nlp.vocab.vectors = _vectors(settings.vectors)
    if settings.encoder:
        encoder.load_weights(nlp, settings)
    return nlp


def _config(settings: Settings) -> Any:
    """What `spacy init config` writes for English. For some languages it would leave the encoder out."""
    config = init_config(lang="en", pipeline=["ner"], optimize="efficiency", gpu=bool(settings.encoder))
    config["nlp"]["lang"] = settings.language
    del config["nlp"]["tokenizer"]  # to be filled in with the language's own
    if settings.encoder:
        config["components"]["transformer"]["model"]["name"] = Path(settings.encoder).name
    else:
        config["components"]["tok2vec"]["model"]["embed"]["include_static_vectors"] = bool(settings.vectors)
    return config


def _vectors(name: str) -> Any:
    vectors = load_pipeline(name, exclude=["lookups", "strings"]).vocab.vectors
    if not vectors.shape[0]:
        raise SpanmillError(f"{name}: this pipeline has no vectors. en_core_web_md and en_core_web_lg do.")
    return vectors


def disable_all_but_entities(nlp: Language) -> None:
    """A stock pipeline spends most of its time on syntax. Any other part may need that, and keeps it."""
    makers = {name: nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
    if set(makers.values()) <= _SYNTAX | {"ner", "tok2vec", "transformer"}:
        for name, part in nlp.pipeline:
            listeners = getattr(part, "listening_components", [])
            if "ner" not in map(makers.get, [name, *listeners]):
                nlp.disable_pipe(name)
