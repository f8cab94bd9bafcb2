"""Loads a model and its tokenizer from the Hub or a folder. Code that comes with a model is never run."""

from pathlib import Path
from typing import Any

from transformers import AutoConfig, AutoTokenizer
from transformers.utils import logging

from spanmill.engine.pieces import Reader
from spanmill.errors import SpanmillError
from spanmill.neural.hardware import pick_device

# Dropout on attention weights is left off: its masks are large and slow to draw.
_ATTENTION_DROPOUT = ("attention_probs_dropout_prob", "attention_dropout")
_HIDDEN_DROPOUT = ("hidden_dropout_prob", "dropout")


def load_pretrained(kind: Any, name: str | Path, revision: str | None, dropout: float) -> tuple[Any, Any]:
    """An encoder of the `transformers` class `kind` in fp32, and its tokenizer."""
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    origin: dict[str, Any] = {"revision": revision, "trust_remote_code": False}
    try:
        config = AutoConfig.from_pretrained(name, **origin)
        rates = dict.fromkeys(_ATTENTION_DROPOUT, 0.0) | dict.fromkeys(_HIDDEN_DROPOUT, dropout)
        config.update({key: rate for key, rate in rates.items() if hasattr(config, key)})
        tokenizer = AutoTokenizer.from_pretrained(name, add_prefix_space=True, **origin)
        # On a CPU, plain bf16 products are several times as fast as the fused attention kernel.
        attention = "eager" if pick_device().type == "cpu" else None
        model = kind.from_pretrained(
            name, config=config, dtype="float32", attn_implementation=attention, **origin
        )
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise SpanmillError(
            f"{name}: cannot load this encoder. Check its name and revision. ({cause})"
        ) from None
    if config.is_encoder_decoder:
        raise SpanmillError(f"{name}: this model has a decoder. Choose an encoder, such as a BERT.")
    if not tokenizer.is_fast:
        raise SpanmillError(f"{name}: its tokenizer is not built on `tokenizers`. Choose another model.")
    return model, tokenizer


def reader_for(model: Any, tokenizer: Any, window: int, context: int) -> Reader:
    # RoBERTa and its kin reserve two positions. A GPU rounds widths up, by as much as 16.
    positions = (getattr(model.config, "max_position_embeddings", 0) - 2) // 16 * 16 - 1
    size = min(window, positions) if positions > 0 else window
    padding, unknown = tokenizer.pad_token_id or 0, tokenizer.unk_token_id or 0
    return Reader(tokenizer.backend_tokenizer, padding, unknown, size, context)
