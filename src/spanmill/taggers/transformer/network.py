"""A Hub encoder with a tagging head."""

from itertools import takewhile
from typing import Any

from torch import Tensor, nn

from spanmill.engine.pieces import CASES, NO_WORD
from spanmill.errors import SpanmillError
from spanmill.neural.backend import Inputs
from spanmill.neural.heads import CrfHead, SoftmaxHead
from spanmill.taggers.transformer.settings import Settings

HEADS = {"softmax": SoftmaxHead, "crf": CrfHead}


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

    def forward(self, batch: Inputs) -> Tensor:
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
