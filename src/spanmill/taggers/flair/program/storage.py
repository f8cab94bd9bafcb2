"""Keeps a model as JSON and safetensors. Flair's own format is a pickle, which runs code when it loads."""

import json
from pathlib import Path
from typing import Any

from flair.embeddings import (
    CharacterEmbeddings,
    FlairEmbeddings,
    OneHotEmbeddings,
    TokenEmbeddings,
    WordEmbeddings,
)
from flair.models import LanguageModel
from network import Network
from safetensors.torch import load_file, save_file
from stack import blank_vectors, dictionary_of, explained, transformer
from torch import Tensor

LAYOUT, WEIGHTS = "flair.json", "flair.safetensors"
_LANGUAGE_MODEL = (
    "is_forward_lm",
    "hidden_size",
    "nlayers",
    "embedding_size",
    "nout",
    "document_delimiter",
    "recurrent_type",
)


def save(network: Network, folder: Path) -> None:
    stack = [_describe(e, folder / f"transformer-{number}") for number, e in enumerate(network.stack)]
    layout = {"tags": network.tags, "hidden_size": network.hidden_size, "stack": stack}
    (folder / LAYOUT).write_text(json.dumps(layout) + "\n")
    # Copies, since on a GPU the weights of an LSTM share their memory.
    save_file({name: w.to("cpu", copy=True) for name, w in _weights(network).items()}, folder / WEIGHTS)


def load(folder: Path) -> Network:
    with explained(f"{folder}: the model is incomplete", "Copy or train it again."):
        layout = json.loads((folder / LAYOUT).read_bytes())
        stack = [_rebuild(e, folder / f"transformer-{number}") for number, e in enumerate(layout["stack"])]
        network, saved = Network(stack, layout["tags"], layout["hidden_size"]), load_file(folder / WEIGHTS)
        network.load_state_dict({name: saved[name] for name in _weights(network)}, strict=False)
    return network.eval()


def _weights(network: Network) -> dict[str, Tensor]:
    """All but those of transformers, which have folders of their own."""
    return {name: weight for name, weight in network.state_dict().items() if ".model." not in name}


def _describe(embedding: TokenEmbeddings, folder: Path) -> dict[str, Any]:
    match embedding:
        case CharacterEmbeddings():
            return {"kind": "characters", "items": embedding.char_dictionary.get_items()}
        case OneHotEmbeddings():
            return {"kind": "words", "items": embedding.vocab_dictionary.get_items()}
        case WordEmbeddings():
            words = sorted(embedding.vocab, key=embedding.vocab.get)
            return {"kind": "vectors", "items": words, "size": embedding.embedding_length}
        case FlairEmbeddings(lm=model):
            shape = {name: getattr(model, name) for name in _LANGUAGE_MODEL}
            items = model.dictionary.get_items()
            return {"kind": "flair", "items": items, "shape": shape, "is_lower": embedding.is_lower}
    embedding.model.save_pretrained(folder)
    embedding.tokenizer.save_pretrained(folder)
    return {"kind": "transformer"}


def _rebuild(saved: dict[str, Any], folder: Path) -> TokenEmbeddings:
    match saved["kind"]:
        case "characters":
            return CharacterEmbeddings(dictionary_of(saved["items"]))
        case "words":
            return OneHotEmbeddings(dictionary_of(saved["items"]))
        case "vectors":
            return blank_vectors(saved["items"], saved["size"])
        case "flair":
            model = LanguageModel(dictionary_of(saved["items"]), has_decoder=False, **saved["shape"])
            return FlairEmbeddings(model, is_lower=saved["is_lower"])
    return transformer(str(folder))
