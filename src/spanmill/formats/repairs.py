"""Finds the scheme that some tags are in, and the spans whose tags break its rules."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from spanmill.schemes import OUTSIDE, PREFIXES, SCHEMES, Tags, chunk, encode, split_tag
from spanmill.spans import Ints, Mask, SpanArray, concatenated_ranges, count_by_run

Repair = Literal["conlleval", "discard"]


@dataclass(frozen=True)
class Decoded:
    spans: SpanArray
    scheme: str
    illegal: SpanArray  # the spans whose tags were not legal in `scheme`


def decode(tags: Tags, *, repair: Repair, scheme: str | None = None) -> Decoded:
    """Turn tags into spans, and find the spans whose tags are illegal in `scheme`.

    `repair` says whether those are kept or discarded. Without `scheme`, or where the tags have prefixes
    that it lacks, the scheme that needs the fewest repairs is taken.
    """
    spans, candidates = chunk(tags), _candidates(tags)
    illegal = {}
    for name in [scheme] if scheme in candidates else candidates:
        illegal[name] = _illegal(spans, tags, name)
        if not illegal[name].any():
            break
    best = min(illegal, key=lambda name: int(illegal[name].sum()))
    return Decoded(spans[~illegal[best]] if repair == "discard" else spans, best, spans[illegal[best]])


def _candidates(tags: Tags) -> list[str]:
    used = [split_tag(tags.names[code]) for code in np.flatnonzero(np.bincount(tags.codes))]
    prefixes = {prefix for prefix, _ in used if prefix}
    marks_outside = any(prefix and label == OUTSIDE for prefix, label in used)
    forms = {name: form for name, form in SCHEMES.items() if form.marks_outside == marks_outside}
    unexplained = {name: len(prefixes - set(form.prefixes)) for name, form in forms.items()}
    return [name for name in forms if unexplained[name] == min(unexplained.values())]


def _illegal(spans: SpanArray, tags: Tags, scheme: str) -> Mask:
    """A span is legal when writing it out again gives the prefixes that it was read from."""
    positions = concatenated_ranges(spans.starts, spans.ends)
    differs = _prefixes(tags, positions) != _prefixes(encode(spans, scheme), positions)
    return count_by_run(differs, spans.ends - spans.starts) > 0


def _prefixes(tags: Tags, positions: Ints) -> Ints:
    codes = [PREFIXES.index(split_tag(name)[0] or "I") for name in tags.names]
    return np.array(codes, np.int8)[tags.codes[positions]]
