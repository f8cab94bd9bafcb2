"""Makes each kind of embedding that the settings can name."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from flair.data import Corpus, Dictionary
from flair.embeddings import (
    CharacterEmbeddings,
    FlairEmbeddings,
    OneHotEmbeddings,
    TokenEmbeddings,
    TransformerWordEmbeddings,
    WordEmbeddings,
)
from transformers import AutoConfig

_WINDOW = 512  # in pieces


class InputError(Exception):
    """Its message is for the user."""


@contextmanager
def explained(problem: str, remedy: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # a bad file fails in many ways, in several libraries
        cause = str(error).strip().partition("\n")[0][:300]
        raise InputError(f"{problem} ({type(error).__name__}: {cause}). {remedy}") from None


def make(kind: str, source: str, revision: str | None, corpus: Corpus) -> TokenEmbeddings:
    if kind == "words":
        # Sorted, since in Flair's order the rarer words would spell out the training text.
        unknown, *words = OneHotEmbeddings.from_corpus(corpus).vocab_dictionary.get_items()
        return OneHotEmbeddings(dictionary_of([unknown, *sorted(words)]))
    if kind == "characters":  # by default, Flair would download an alphabet
        letters = {letter for sentence in corpus.train for letter in sentence.to_tokenized_string()}
        return CharacterEmbeddings(dictionary_of(["<unk>", *sorted(letters)]))
    remedy = "Check the name or the path under `embeddings`. A name needs the network the first time."
    with explained(f"{kind}:{source}: Flair could not load these embeddings", remedy):
        if kind == "transformer":
            return transformer(source, revision)
        if kind == "flair":
            return FlairEmbeddings(source)
        return _vector_file(Path(source)) if Path(source).is_file() else WordEmbeddings(source)


def dictionary_of(items: Iterable[str]) -> Dictionary:
    """The first item stands for unknown ones."""
    dictionary = Dictionary(add_unk=False)
    for item in items:
        dictionary.add_item(item)
    dictionary.add_unk = True
    return dictionary


def transformer(source: str, revision: str | None = None) -> TransformerWordEmbeddings:
    """Frozen. A word gets the mean over all layers of its first piece."""
    origin = {"revision": revision, "trust_remote_code": False}
    positions = getattr(AutoConfig.from_pretrained(source, **origin), "max_position_embeddings", _WINDOW)
    # Flair joins overlapping windows correctly only where their length is a multiple of four.
    window = min(_WINDOW, positions) // 4 * 4
    return TransformerWordEmbeddings(
        source,
        fine_tune=False,
        layers="all",
        use_context_separator=False,
        transformers_tokenizer_kwargs={"model_max_length": window, "split_special_tokens": True},
        **origin,
    )


def blank_vectors(words: list[str], size: int) -> WordEmbeddings:
    return WordEmbeddings(None, vocab={word: row for row, word in enumerate(words)}, embedding_length=size)


def _vector_file(path: Path) -> WordEmbeddings:
    """Flair itself would unpickle any file that does not end in .txt or .bin."""
    from gensim.models import KeyedVectors
    from gensim.utils import open as open_packed

    with open_packed(path, "rb") as file:
        has_header = all(field.isdigit() for field in file.readline().split())
    table = KeyedVectors.load_word2vec_format(path, binary=".bin" in path.suffixes, no_header=not has_header)
    embedding = blank_vectors(table.index_to_key, table.vector_size)
    embedding.embedding.weight[:-1] = torch.from_numpy(table.vectors)  # the last row is for unknown words
    return embedding
