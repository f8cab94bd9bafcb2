"""The loss of Flair's CRF. Flair's own code fills a square of tags for every word, anew at each position."""

import torch
from torch import Tensor


def crf_loss(emissions: Tensor, lengths: list[int], transitions: Tensor, gold: Tensor) -> Tensor:
    """The negative log-likelihood, summed over the sentences, of which the longest come first.

    `emissions` is (sentence, position, tag), and `gold` has the tags of all words, end to end.
    `transitions` is (to, from), and its last two tags are the start and the stop.
    """
    start, stop = len(transitions) - 2, len(transitions) - 1
    positions = emissions.unbind(dim=1)
    paths, finished = positions[0] + transitions[:, start], []
    for position in range(1, lengths[0]):
        active = sum(length > position for length in lengths)
        finished.append(paths[active:])
        paths = positions[position][:active] + (paths[:active, None] + transitions).logsumexp(dim=2)
    every_path = (torch.cat([paths, *finished]) + transitions[stop]).logsumexp(dim=1).sum()

    tags = gold.split(lengths)
    before = torch.cat([part for own in tags for part in (gold.new_tensor([start]), own)])
    after = torch.cat([part for own in tags for part in (own, gold.new_tensor([stop]))])
    real = torch.arange(emissions.shape[1], device=gold.device) < gold.new_tensor(lengths)[:, None]
    return every_path - emissions[real].gather(1, gold[:, None]).sum() - transitions[after, before].sum()
