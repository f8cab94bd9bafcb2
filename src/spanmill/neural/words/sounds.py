"""An alphabet of sounds, each a vector of articulatory features (Bharadwaj et al. 2016)."""

import logging
from importlib.resources import files
from typing import Any

import torch
from torch import nn

from spanmill.errors import SpanmillError, unknown_name
from spanmill.neural.words.characters import END, START, Alphabet
from spanmill.neural.words.lexicon import RESERVED

_LONGEST = 64  # of a word's characters that are transcribed


def alphabet_of_sounds(language: str) -> Alphabet:
    """Epitran transcribes a word, and PanPhon has the features. What is no sound counts as unknown."""
    epitran = _transcriber(language)
    sounds = epitran.ft.seg_dict
    marks = torch.eye(len(RESERVED) + 2)
    features = torch.block_diag(marks, torch.tensor([sound.numeric() for sound in sounds.values()]).float())
    table = nn.Embedding(*features.shape)
    del table.weight
    table.register_buffer("weight", features, persistent=False)  # its order is that of this PanPhon
    return Alphabet(
        lambda word: epitran.ft.segs_safe(epitran.transliterate(word[:_LONGEST])),
        {symbol: number for number, symbol in enumerate([START, END, *sounds], len(RESERVED))},
        table,
    )


def _transcriber(language: str) -> Any:
    """Only Epitran's tables. For other languages it would download a dictionary or run a program."""
    logging.root.addHandler(guard := logging.NullHandler())  # or the import configures the user's logging
    try:
        from epitran.simple import SimpleEpitran
    finally:
        logging.root.removeHandler(guard)
    tables = [file.name for file in files("epitran").joinpath("data/map").iterdir()]
    known = [name.removesuffix(".csv") for name in tables if name.endswith(".csv")]
    if language not in known:
        raise SpanmillError(f"language: {unknown_name('Epitran table', language, known)}")
    return SimpleEpitran(language)
