"""Turns a trained tagger into a token-classification model that plain `transformers` runs."""

from copy import deepcopy
from typing import Any

import torch
from transformers import AutoModelForTokenClassification, BertTokenizer

from spanmill.engine.pieces import LOWER, NO_WORD, TITLE, letter_case
from spanmill.errors import SpanmillError
from spanmill.schemes import OUTSIDE, split_tag
from spanmill.taggers.transformer.tagger import Tagger

_AS_BIO = {"B": "B", "S": "B", "I": "I", "E": "I"}  # `pipeline` knows no other prefixes


def hub_layout(tagger: Tagger) -> tuple[Any, Any]:
    """The model and its tokenizer. A tag has the same number as in `tagger`, so two may share a name."""
    if tagger.settings.head != "softmax":
        raise SpanmillError("the Hub's layout has no CRF head. Train the model with --set head=softmax.")
    network, tokenizer = tagger.network, tagger.tokenizer
    config = deepcopy(network.encoder.config)
    config.id2label = dict(enumerate(map(_as_bio, network.head.tags)))
    config.label2id = {tag: number for number, tag in reversed(config.id2label.items())}
    model = AutoModelForTokenClassification.from_config(config, dtype="float32")
    if {name.partition(".")[0] for name in model.state_dict()} != {model.base_model_prefix, "classifier"}:
        raise SpanmillError(f"in the Hub's layout, {config.model_type} has layers that this model lacks.")
    model.base_model.load_state_dict(network.encoder.state_dict(), strict=False)  # less the pooler
    model.classifier.load_state_dict(network.head.linear.state_dict())
    if network.case is not None:
        tokenizer = _with_cases(model, tokenizer, network.case.weight.detach().cpu())
    return model.eval(), tokenizer


def _as_bio(tag: str) -> str:
    prefix, label = split_tag(tag)
    return tag if tag == OUTSIDE else f"{_AS_BIO[prefix]}-{label}"


def _case_of(piece: str) -> int:
    """The tail of a word in lower case passes for that of a name, since it matters only in names."""
    case = letter_case(piece.removeprefix("##"))
    return TITLE if case == LOWER and piece.startswith("##") else case


def _with_cases(model: Any, tokenizer: Any, cases: torch.Tensor) -> Any:
    """The Hub has no input for letter case, so each piece gets a row of its own for each way to write it.

    The tagger gives a piece the case of its word, which the piece alone only hints at.
    """
    if not isinstance(tokenizer, BertTokenizer):
        raise SpanmillError("of uncased encoders, only those with BERT's tokenizer fit the Hub's layout.")
    numbers = dict(sorted(tokenizer.get_vocab().items(), key=lambda item: item[1]))
    special = set(tokenizer.all_special_tokens)
    for piece, number in list(numbers.items()):
        letters = piece.removeprefix("##")
        for spelling in [] if piece in special else (letters.capitalize(), letters.upper()):
            numbers.setdefault(piece.removesuffix(letters) + spelling, number)
    kinds = [NO_WORD if piece in special else _case_of(piece) for piece in numbers]
    rows = model.get_input_embeddings().weight.detach()[list(numbers.values())] + cases[kinds]
    model.resize_token_embeddings(len(rows), mean_resizing=False).weight.data.copy_(rows)
    return BertTokenizer(
        vocab={piece: number for number, piece in enumerate(numbers)},
        do_lower_case=False,
        strip_accents=True,
        model_max_length=tokenizer.model_max_length,
    )
