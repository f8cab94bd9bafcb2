"""Reads pretrained word vectors: a file through gensim, or a spaCy pipeline's."""

from pathlib import Path

import numpy as np

from spanmill.errors import SpanmillError
from spanmill.neural.words.lookups import WordVectors
from spanmill.spacy_loading import load_pipeline
from spanmill.spans import Floats


def read_vectors(name: str) -> WordVectors:
    rows, table = _from_file(Path(name).absolute()) if Path(name).is_file() else _from_pipeline(name)
    if not rows or not table.size:
        raise SpanmillError(f"{name}: it has no table of word vectors. en_core_web_md and en_core_web_lg do.")
    if not np.isfinite(table).all():
        raise SpanmillError(f"{name}: some of its vectors hold NaN or infinity. Take those words out.")
    return WordVectors.standardised(rows, table)


def _from_pipeline(name: str) -> tuple[dict[str, int], Floats]:
    vocab = load_pipeline(name, ["lookups"]).vocab
    keys = vocab.vectors.key2row.items()
    return {vocab.strings[key]: row for key, row in keys if key in vocab.strings}, vocab.vectors.data


def _from_file(path: Path) -> tuple[dict[str, int], Floats]:
    from gensim.models import KeyedVectors
    from gensim.utils import open as open_packed

    try:
        with open_packed(path, "rb") as file:
            is_glove = not all(field.isdigit() for field in file.readline().split())  # it has no header
        found = KeyedVectors.load_word2vec_format(path, binary=".bin" in path.suffixes, no_header=is_glove)
    except (OSError, ValueError, EOFError, NotImplementedError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise SpanmillError(
            f"{path}: cannot read these vectors ({cause}). "
            "Name a word2vec text or .bin file, a GloVe file, or fastText's .vec file."
        ) from None
    return {word: row for word, row in found.key_to_index.items() if word is not None}, found.vectors
