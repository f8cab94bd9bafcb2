"""A CRF over joint tags, each of which holds a word's IOBES tag at every depth (Straková et al. 2019)."""

from collections.abc import Sequence

import numpy as np

from spanmill.chain import Chains, best_paths, only_legal, scored
from spanmill.errors import SpanmillError
from spanmill.neural.heads import CrfHead
from spanmill.schemes import Tags, encode, tag_names
from spanmill.spans import Floats, Ints, Sentence, SpanArray
from spanmill.taggers.neural.decoders.base import Types
from spanmill.taggers.neural.decoders.nested.forest import forest, joined, levels
from spanmill.taggers.neural.decoders.tags import WordTags

_MOST_TAGS = 2000  # a word costs their square


class Linearised(WordTags):
    """It knows only the joint tags that occur in training."""

    nests = True

    def __init__(self, width: int, types: Types) -> None:
        self.names, self.joint = tag_names(types.labels, "IOBES"), np.array(types.inventory)
        with_edge = np.vstack([self.joint, np.full(types.depth, len(self.names))])
        penalty = only_legal(self.names)[with_edge[:, None], with_edge].min(axis=2)
        joint_names = tuple("|".join(self.names[code] for code in tag) for tag in self.joint)
        super().__init__(CrfHead(width, joint_names, penalty), "IOBES")

    @staticmethod
    def inventory(
        mentions: SpanArray, sentences: Sequence[Sentence], descriptions: dict[str, str]
    ) -> Sequence[list[int]]:
        joint = np.unique(np.pad(_by_depth(mentions), ((1, 0), (0, 0))), axis=0)  # with all outside
        if len(joint) > _MOST_TAGS:
            raise SpanmillError(
                f"these mentions need {len(joint):,} joint tags, and the linearised decoder takes "
                f"{_MOST_TAGS:,}. Choose another, such as biaffine."
            )
        return joint.tolist()

    def targets(self, mentions: SpanArray, sentences: Sequence[Sentence]) -> Ints:
        every = np.vstack([self.joint, _by_depth(mentions)])
        return np.unique(every, axis=0, return_inverse=True)[1][len(self.joint) :]

    def decode(self, found: Floats, sentences: Sequence[Sentence], bounds: Ints) -> Chains:
        codes, certainty = best_paths(found, self.head.moves(), bounds)
        layers = [scored(Tags(layer, self.names, bounds), certainty) for layer in self.joint[codes].T]
        return Chains(forest(joined([layer.spans for layer in layers])), layers[0].certainty)


def _by_depth(trees: SpanArray) -> Ints:
    """IOBES codes, as (token, depth)."""
    depth = levels(trees)
    return np.column_stack(
        [encode(trees[depth == d], "IOBES").codes for d in range(depth.max(initial=0) + 1)]
    )
