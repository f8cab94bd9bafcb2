"""Asks a masked language model for examples of each kind of thing."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import torch
from transformers import AutoModelForMaskedLM

from spanmill.errors import SpanmillError
from spanmill.neural.pretrained import load_pretrained
from spanmill.neural.settings import name_and_revision
from spanmill.neural.words.text import on_threads
from spanmill.phrases import STOP_WORDS

_PATTERNS = (
    "They named a {0}, such as {1} or {1}.",
    "It is a {0} called {1}.",
    "Every {0}, including {1}, {1} and {1}.",
    "Yes, {1} is a {0}.",
)
_EXAMPLES = 40
_ANYTHING, _DISCOUNT = "thing", 0.6  # words that fit the patterns whatever the kind are marked down
_KIND_WORDS = 8


@dataclass(frozen=True)
class Lexicon:
    examples: dict[str, list[str]]  # by kind
    common: list[str]  # the words that are mostly written in lower case, roughly by frequency


@lru_cache(1)  # a model is opened once for each back end that is checked
def ask(masked_lm: str, kinds: tuple[str, ...], threads: int) -> Lexicon:
    name, revision = name_and_revision(masked_lm)
    model, tokenizer = load_pretrained(AutoModelForMaskedLM, name, revision, 0)
    if not any(kind.endswith(("MaskedLM", "PreTraining")) for kind in model.config.architectures or []):
        raise SpanmillError(f"{name}: this is no masked language model. Set `masked_lm` to a cased one.")
    words = _whole_words(tokenizer)
    allowed = [piece for piece, word in words.items() if word.lower() not in STOP_WORDS]

    def fits(kind: str) -> torch.Tensor:
        """The mean log-probability of each allowed word."""
        noun = " ".join(re.findall(r"[\w'-]+", kind)[:_KIND_WORDS])
        prompts = [pattern.format(noun, tokenizer.mask_token) for pattern in _PATTERNS]
        rows = [torch.tensor(encoded.ids) for encoded in tokenizer.backend_tokenizer.encode_batch(prompts)]
        pieces = torch.nn.utils.rnn.pad_sequence(rows, True, tokenizer.pad_token_id)
        logits = model(input_ids=pieces, attention_mask=pieces != tokenizer.pad_token_id).logits
        masks = pieces == tokenizer.mask_token_id
        by_pattern = [row[at].log_softmax(-1).mean(0) for row, at in zip(logits, masks)]
        return torch.stack(by_pattern).mean(0)[allowed]

    anything, *each = on_threads(fits, (_ANYTHING, *kinds), threads)
    best = ((fit - _DISCOUNT * anything).argsort(descending=True, stable=True)[:_EXAMPLES] for fit in each)
    # Of a word's spellings, the more frequent entered the vocabulary first.
    spellings: dict[str, str] = {}
    for word in words.values():
        spellings.setdefault(word.lower(), word)
    return Lexicon(
        {kind: [words[allowed[at]] for at in places.tolist()] for kind, places in zip(kinds, best)},
        [word for word in spellings.values() if word.islower()],
    )


def _whole_words(tokenizer: Any) -> dict[int, str]:
    """The pieces that start a word, in the order of the vocabulary."""
    a = tokenizer.encode("a", add_special_tokens=False)
    texts = tokenizer.backend_tokenizer.decode_batch([[*a, piece] for piece in range(len(tokenizer))])
    matches = (re.fullmatch(r" ?a ([A-Za-z]{2,})", text) for text in texts)
    return {piece: match[1] for piece, match in enumerate(matches) if match}
