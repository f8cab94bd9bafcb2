"""A pretrained encoder that gives each word a vector, and what it brings from an earlier task."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers import AutoModel, AutoModelForTokenClassification

from spanmill.engine.pieces import CASES, NO_WORD
from spanmill.errors import SpanmillError
from spanmill.files import read_json, write_json
from spanmill.neural.backend import Inputs
from spanmill.neural.pretrained import load_pretrained
from spanmill.neural.settings import EncoderSettings

ENCODER, WEIGHTS, TAGS = "encoder", "head.safetensors", "tags.json"  # in a model's folder


@dataclass(frozen=True)
class Source:
    """What a model starts from. A plain encoder has no more than the first two."""

    encoder: Any
    tokenizer: Any
    weights: dict[str, Tensor] = field(default_factory=dict)  # beyond the encoder, by our names for them
    tags: tuple[str, ...] = ()


class WordEncoder(nn.Module):
    """A family's network adds its head to this."""

    def __init__(self, source: Source, *, with_case: bool) -> None:
        super().__init__()
        self.encoder, width = source.encoder, source.encoder.get_input_embeddings().embedding_dim
        # An uncased encoder cannot tell Bush from bush, so each word's letter case is added to its pieces.
        self.case = nn.Embedding(len(CASES), width, padding_idx=NO_WORD) if with_case else None
        if self.case is not None:
            self.case.weight.data[:] = source.weights.get("case.weight", 0)

    def vectors(self, batch: Inputs) -> Tensor:
        """(tagged word, width): the last state of each word's first piece."""
        if self.case is None:
            inputs = {"input_ids": batch.pieces}
        else:
            inputs = {
                "inputs_embeds": self.encoder.get_input_embeddings()(batch.pieces) + self.case(batch.cases)
            }
        return self.encoder(**inputs, attention_mask=batch.mask).last_hidden_state.flatten(0, 1)[batch.firsts]

    def save(self, folder: Path, tokenizer: Any, tags: tuple[str, ...]) -> None:
        self.encoder.save_pretrained(folder / ENCODER)
        tokenizer.save_pretrained(folder / ENCODER)
        ours = {name: w for name, w in self.state_dict().items() if not name.startswith("encoder.")}
        save_file(ours, folder / WEIGHTS)
        write_json(folder / TAGS, tags)


def layers_of(encoder: Any) -> Any:
    """Its list of layers, which is empty if they share their weights."""
    depth = encoder.config.num_hidden_layers
    return next((m for m in encoder.modules() if isinstance(m, nn.ModuleList) and len(m) == depth), [])


def keep_layers(encoder: Any, count: int) -> None:
    """Remove all but the lowest."""
    config = encoder.config
    del layers_of(encoder)[count:]
    config.num_hidden_layers = min(config.num_hidden_layers, count)
    if getattr(config, "layer_types", None):
        config.layer_types = config.layer_types[:count]


def load_source(settings: EncoderSettings, dropout: float) -> Source:
    name, revision = settings.source()
    if not settings.start_from:
        return Source(*load_pretrained(AutoModel, name, revision, dropout))
    if (folder := Path(name)).exists():
        if (folder / "config.json").exists():
            return _in_hub_layout(name, None, dropout)
        with suppress(OSError, SafetensorError):
            return load_saved(folder, dropout)
    elif len(folder.parts) == 2 and not folder.parent.exists():  # a slip in a path is not sent to the Hub
        return _in_hub_layout(name, revision, dropout)
    raise SpanmillError(
        f"{name}: no transformer to start from here. Name the folder of a `transformer` model, "
        "or a token-classification model such as dslim/bert-base-NER."
    )


def load_saved(folder: Path, dropout: float) -> Source:
    """What `WordEncoder.save` wrote."""
    weights, tags = load_file(folder / WEIGHTS), tuple(read_json(folder / TAGS))
    return Source(*load_pretrained(AutoModel, folder / ENCODER, None, dropout), weights, tags)


def _in_hub_layout(name: str, revision: str | None, dropout: float) -> Source:
    model, tokenizer = load_pretrained(AutoModelForTokenClassification, name, revision, dropout)
    if not any(kind.endswith("ForTokenClassification") for kind in model.config.architectures or []):
        raise SpanmillError(f"{name}: this is not a token-classification model. Name it as `encoder`.")
    above = {key: w for key, w in model.state_dict().items() if not key.startswith(model.base_model_prefix)}
    alone = set(above) == {"classifier.weight", "classifier.bias"}  # or it needs layers that our head lacks
    weights = {key.replace("classifier", "head.linear"): w for key, w in above.items() if alone}
    tags = tuple(tag for _, tag in sorted(model.config.id2label.items()))
    return Source(model.base_model, tokenizer, weights, tags)
