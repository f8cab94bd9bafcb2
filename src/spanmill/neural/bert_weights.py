"""Takes the weights of BERT and its kin out of torch, for the int8 back end."""

from typing import Any

from torch import Tensor, nn

from spanmill.engine.int8.graph import Affine, Layer, Weights
from spanmill.spans import Floats

# The modules of one layer, in the order of `Layer`.
_BERT = (
    *("attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"),
    *("attention.output.LayerNorm", "intermediate.dense", "output.dense", "output.LayerNorm"),
)
_DISTILBERT = (
    *("attention.q_lin", "attention.k_lin", "attention.v_lin", "attention.out_lin"),
    *("sa_layer_norm", "ffn.lin1", "ffn.lin2", "output_layer_norm"),
)
_LAYERS = {
    **dict.fromkeys(("bert", "electra", "roberta", "xlm-roberta", "camembert"), ("encoder.layer", _BERT)),
    "distilbert": ("transformer.layer", _DISTILBERT),
}


def bert_weights(encoder: Any, head: nn.Module | None, cases: nn.Embedding | None = None) -> Weights | None:
    """None for any other architecture."""
    config, embeddings = encoder.config, getattr(encoder, "embeddings", None)
    if (
        embeddings is None
        or not isinstance(head, nn.Linear)
        or config.model_type not in _LAYERS
        or getattr(config, "hidden_act", getattr(config, "activation", None)) != "gelu"
        or embeddings.word_embeddings.embedding_dim != config.hidden_size
    ):
        return None
    stack, parts = _LAYERS[config.model_type]
    reserved = embeddings.position_embeddings.padding_idx  # RoBERTa counts positions from after it
    positions = _array(embeddings.position_embeddings.weight)[0 if reserved is None else reserved + 1 :]
    if hasattr(embeddings, "token_type_embeddings"):
        positions = positions + _array(embeddings.token_type_embeddings.weight)[0]
    return Weights(
        pieces=_array(embeddings.word_embeddings.weight),
        positions=positions,
        cases=None if cases is None else _array(cases.weight),
        input_norm=_affine(embeddings.LayerNorm),
        layers=[
            Layer(*(_affine(layer.get_submodule(p)) for p in parts)) for layer in encoder.get_submodule(stack)
        ],
        head=_affine(head),
        heads=config.num_attention_heads,
        epsilon=embeddings.LayerNorm.eps,
    )


def _affine(module: Any) -> Affine:
    return Affine(_array(module.weight), _array(module.bias))


def _array(tensor: Tensor) -> Floats:
    return tensor.detach().float().cpu().numpy()
