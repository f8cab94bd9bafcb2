"""A Hub encoder with a tagging head, and how it is loaded."""

from itertools import takewhile
from pathlib import Path
from typing import Any

from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging

from spanmill.errors import SpanmillError
from spanmill.neural.hardware import pick_device
from spanmill.neural.heads import CrfHead, SoftmaxHead
from spanmill.taggers.transformer.pieces import CASES, NO_WORD, Batch
from spanmill.taggers.transformer.settings import Settings

HEADS = {"softmax": SoftmaxHead, "crf": CrfHead}
# Dropout on attention weights is left off: its masks are large and slow to draw.
_ATTENTION_DROPOUT = ("attention_probs_dropout_prob", "attention_dropout")
_HIDDEN_DROPOUT = ("hidden_dropout_prob", "dropout")


class Network(nn.Module):
    def __init__(self, encoder: Any, tags: tuple[str, ...], settings: Settings, *, uncased: bool) -> None:
        super().__init__()
        self.encoder = encoder
        if settings.frozen_layers:
            _freeze_lowest(encoder, settings.frozen_layers)
        table = encoder.get_input_embeddings().requires_grad_(settings.train_embeddings)
        # An uncased encoder cannot tell Bush from bush, so each word's letter case is added to its pieces.
        self.case = nn.Embedding(len(CASES), table.embedding_dim, padding_idx=NO_WORD) if uncased else None
        if self.case is not None:
            nn.init.zeros_(self.case.weight)
        self.dropout = nn.Dropout(settings.dropout)
        self.head = HEADS[settings.head](encoder.config.hidden_size, tags)

    def forward(self, batch: Batch) -> Tensor:
        """The emissions of the batch's tagged words, (word, tag)."""
        if self.case is None:
            inputs = {"input_ids": batch.pieces}
        else:
            inputs = {
                "inputs_embeds": self.encoder.get_input_embeddings()(batch.pieces) + self.case(batch.cases)
            }
        states = self.encoder(**inputs, attention_mask=batch.mask).last_hidden_state
        return self.head(self.dropout(states.flatten(0, 1)[batch.firsts]))


def _freeze_lowest(encoder: Any, count: int) -> None:
    """Freeze `count` layers and all below them, so that the backward pass stops above them."""
    depth = encoder.config.num_hidden_layers
    stack: Any = next((m for m in encoder.modules() if isinstance(m, nn.ModuleList) and len(m) == depth), [])
    if count >= len(stack):
        raise SpanmillError(f"frozen_layers is {count}, but this encoder has {len(stack)} separate layers.")
    first_trained = next(stack[count].parameters())
    for parameter in takewhile(lambda p: p is not first_trained, encoder.parameters()):
        parameter.requires_grad_(False)


def load_encoder(name: str | Path, revision: str | None, dropout: float) -> tuple[Any, Any]:
    """An encoder in fp32 and its tokenizer. Code from the Hub is never run."""
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    origin: dict[str, Any] = {"revision": revision, "trust_remote_code": False}
    try:
        config = AutoConfig.from_pretrained(name, **origin)
        rates = dict.fromkeys(_ATTENTION_DROPOUT, 0.0) | dict.fromkeys(_HIDDEN_DROPOUT, dropout)
        config.update({key: rate for key, rate in rates.items() if hasattr(config, key)})
        # Text such as [SEP] in a user's sentence is text.
        tokenizer = AutoTokenizer.from_pretrained(
            name, add_prefix_space=True, split_special_tokens=True, **origin
        )
        # On a CPU, plain bf16 products are several times as fast as the fused attention kernel.
        attention = "eager" if pick_device().type == "cpu" else None
        encoder = AutoModel.from_pretrained(
            name, config=config, dtype="float32", attn_implementation=attention, **origin
        )
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise SpanmillError(
            f"{name}: cannot load this encoder. Check `encoder` and `revision`. ({cause})"
        ) from None
    if config.is_encoder_decoder:
        raise SpanmillError(f"{name}: this model has a decoder. Choose an encoder, such as a BERT.")
    return encoder, tokenizer
