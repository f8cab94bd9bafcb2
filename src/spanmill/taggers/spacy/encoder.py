"""What spacy-transformers needs to read a pinned encoder, and every word of a sentence."""

from collections.abc import Iterator
from tempfile import TemporaryDirectory
from typing import Any

from spacy.language import Language
from spacy.tokens import Span

from spanmill.taggers.spacy.settings import Settings

_RESERVED_POSITIONS = 2  # by RoBERTa and its kin


def encoder_of(nlp: Language) -> Any:
    """Its model of the encoder, or None."""
    parts = (part for name, part in nlp.pipeline if nlp.get_pipe_meta(name).factory == "transformer")
    return next((part.model for part in parts), None)  # type: ignore[attr-defined]


def load_weights(nlp: Language, settings: Settings) -> None:
    """By way of a folder, since spacy-transformers passes no revision on when it fetches weights."""
    from transformers import AutoModel

    from spanmill.neural.pretrained import load_pretrained

    model = encoder_of(nlp)
    name = model.attrs["name"]
    with TemporaryDirectory() as folder:
        for part in load_pretrained(AutoModel, str(settings.encoder), settings.revision, settings.dropout):
            part.save_pretrained(folder)
        model.attrs["name"] = folder
        model.initialize()
    model.attrs["name"] = name
    read_every_word(model)


def read_every_word(model: Any) -> None:
    """spaCy cuts windows by words, and drops the pieces that do not fit. Such windows get split instead."""
    tokenizer, config = model.tokenizer, model.transformer.config
    config.name_or_path = ""  # a scratch folder, which would be saved with the model
    tokenizer.split_special_tokens = True  # so that </s> in a sentence is text
    if positions := getattr(config, "max_position_embeddings", 0):
        tokenizer.model_max_length = min(tokenizer.model_max_length, positions - _RESERVED_POSITIONS)
    windows = model.attrs.setdefault("spacy_windows", model.attrs["get_spans"])
    model.attrs["get_spans"] = lambda docs: [
        [part for window in of_doc for part in _fitting(model, window)] for of_doc in windows(docs)
    ]


def _fitting(model: Any, window: Span) -> Iterator[Span]:
    if len(window) < 2 or count_pieces(model, [window.text])[0] <= model.tokenizer.model_max_length:
        yield window
    else:
        middle, overlap = len(window) // 2, len(window) // 8
        yield from _fitting(model, window[: middle + overlap])
        yield from _fitting(model, window[middle - overlap :])


def count_pieces(model: Any, texts: list[str]) -> list[int]:
    return list(map(len, model.tokenizer(texts, verbose=False)["input_ids"]))
