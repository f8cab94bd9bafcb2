"""The lower layers of an encoder, under a head that compares words with labelled ones."""

import torch
from torch import Tensor, nn

from spanmill.chain import FORBIDDEN
from spanmill.errors import SpanmillError
from spanmill.neural.backend import Inputs
from spanmill.neural.encoder import Source, WordEncoder, keep_layers
from spanmill.neural.prototypes import Support

# They weigh the words' scores against the log-probabilities of the moves.
_PROTOTYPE_SCALE, _COSINE_SCALE = 0.3, 40.0


class Nearest(nn.Module):
    """Scores each tag by the cosine of its nearest labelled word."""

    def __init__(self, vectors: Tensor, counts: Tensor) -> None:
        super().__init__()
        self.vectors, self.counts = nn.Buffer(vectors), nn.Buffer(counts)

    def forward(self, words: Tensor) -> Tensor:
        units, tags = nn.functional.normalize(words), self.vectors.split(self.counts.tolist())
        return _COSINE_SCALE * torch.column_stack([(units @ tag.T).amax(dim=1) for tag in tags])


class Network(WordEncoder):
    head: nn.Module
    moves: Tensor  # as in `chain`

    def __init__(self, source: Source) -> None:
        super().__init__(source, with_case="case.weight" in source.weights)

    def forward(self, batch: Inputs) -> Tensor:
        words = self.vectors(batch)
        with torch.autocast(words.device.type, enabled=False):
            return self.head(words.float())


def prototypes_head(support: Support) -> nn.Linear:
    """A type without words, such as one that only lies inside others, would have the mean of all words."""
    rows = _PROTOTYPE_SCALE * support.prototypes()
    rows[1:, -1].masked_fill_(support.counts()[1:] == 0, FORBIDDEN)
    return linear_head(rows[:, :-1], rows[:, -1])


def linear_head(weight: Tensor, bias: Tensor) -> nn.Linear:
    head = nn.Linear(weight.shape[1], len(weight))
    head.load_state_dict({"weight": weight, "bias": bias})
    return head


def nearest_head(support: Support) -> Nearest:
    """Vectors are sorted, so that their order tells nothing of the text. A tag without any gets a zero."""
    units, tags = nn.functional.normalize(support.vectors), range(len(support.gold.names))
    parts = [units[torch.from_numpy(support.gold.codes == tag)] for tag in tags]
    parts = [part[part[:, 0].argsort()] if len(part) else 0 * units[:1] for part in parts]
    return Nearest(torch.cat(parts), torch.tensor(list(map(len, parts))))


def keep_lowest(source: Source, count: int | None) -> None:
    """The top layers serve the encoder's own task, and lower ones tell words apart better."""
    config = source.encoder.config
    count = count or (config.num_hidden_layers + 1) // 2
    if count > config.num_hidden_layers:
        raise SpanmillError(f"layers is {count}, but this encoder has {config.num_hidden_layers}. Lower it.")
    keep_layers(source.encoder, count)
