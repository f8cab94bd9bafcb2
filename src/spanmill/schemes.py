"""Tag schemes: from one tag a token to spans, and back. Spans are the truth; tags are derived."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count, pairwise
from typing import Self

import numpy as np
import pyarrow as pa

from spanmill.errors import SpanmillError, unknown_name
from spanmill.spans import Ints, Mask, SpanArray, bounds_of, concatenated_ranges

OUTSIDE = "O"
UNTYPED = "ENTITY"  # the type of the bare tags B and I
PREFIXES = "BIMELSUW"
OPENS, CLOSES = "BSUW", "ELSUW"


@dataclass(frozen=True)
class Scheme:
    """The prefix that each position in a span gets."""

    single: str
    first: str
    middle: str
    last: str
    marks_only_touching: bool = False  # IOB1 writes B only right after a span of the same type
    marks_outside: bool = False  # runs of outside tokens are tagged as spans of the type O

    @property
    def prefixes(self) -> str:
        return self.single + self.first + self.middle + self.last


# Where two schemes fit some tags equally well, the earlier is taken.
SCHEMES = {
    "IO": Scheme("I", "I", "I", "I"),
    "BIO": Scheme("B", "B", "I", "I"),
    "IOB1": Scheme("B", "B", "I", "I", marks_only_touching=True),
    "IOE": Scheme("E", "I", "I", "E"),
    "IOBES": Scheme("S", "B", "I", "E"),
    "BILOU": Scheme("U", "B", "I", "L"),
    "BMEWO": Scheme("W", "B", "M", "E"),
    "IE": Scheme("E", "I", "I", "E", marks_outside=True),
    "BIES": Scheme("S", "B", "I", "E", marks_outside=True),
}


@dataclass(frozen=True, eq=False)
class Tags:
    """One tag a token for many sentences, as `codes` into `names`. `bounds` is as in `SpanArray`."""

    codes: Ints
    names: tuple[str, ...]
    bounds: Ints

    @classmethod
    def from_arrow(cls, flat: pa.Array, bounds: Ints) -> Self:
        coded = flat.dictionary_encode()
        return cls(coded.indices.to_numpy(), tuple(coded.dictionary.to_pylist()), bounds)

    @classmethod
    def from_lists(cls, tags: Sequence[Sequence[str]]) -> Self:
        code_of: defaultdict[str, int] = defaultdict(count().__next__)
        bounds = bounds_of(map(len, tags))
        codes = np.fromiter(map(code_of.__getitem__, chain.from_iterable(tags)), np.intp, bounds[-1])
        is_one_sentence = len(tags) > 0 and isinstance(tags[0], str)
        if is_one_sentence or not all(isinstance(tag, str) for tag in code_of):
            raise SpanmillError("expected a list of tags for each sentence, as in [['B-PER', 'O']].")
        return cls(codes, tuple(code_of), bounds)

    def to_lists(self) -> list[list[str]]:
        flat = np.array(self.names, object)[self.codes].tolist()
        return [flat[start:end] for start, end in pairwise(self.bounds.tolist())]


def split_tag(tag: str) -> tuple[str, str]:
    """A tag's prefix and type. The prefix is empty for `O` and for a bare type such as `person-other`."""
    if tag in ("B", "I"):
        return tag, UNTYPED
    if len(tag) > 2 and tag[1] in "-_" and tag[0] in PREFIXES + "bi":
        return tag[0].upper(), tag[2:].strip()
    if len(tag) > 2 and tag[-2:] in ("-B", "-I", "-E", "-S"):
        return tag[-1], tag[:-2].strip()
    return "", OUTSIDE if tag == "o" else tag


def is_tag(text: str) -> bool:
    """Whether this is `O` or has a prefix."""
    prefix, label = split_tag(text)
    return bool(prefix) or label == OUTSIDE


def get_scheme(name: str) -> Scheme:
    if name not in SCHEMES:
        raise SpanmillError(unknown_name("tag scheme", name, SCHEMES))
    return SCHEMES[name]


def tag_names(labels: Sequence[str], scheme: str) -> tuple[str, ...]:
    """Every tag that `encode` can give: `O`, then each label under each prefix."""
    form = get_scheme(scheme)
    types = [*labels, OUTSIDE] if form.marks_outside else labels
    return (OUTSIDE, *(f"{prefix}-{label}" for label in types for prefix in dict.fromkeys(form.prefixes)))


def encode(spans: SpanArray, scheme: str) -> Tags:
    """Write spans as tags. They must not overlap: see `SpanArray.outermost`."""
    form = get_scheme(scheme)
    spans = _with_outside_runs(spans) if form.marks_outside else spans
    distinct = list(dict.fromkeys(form.prefixes))
    single, first, middle, last = map(distinct.index, form.prefixes)
    lengths = spans.ends - spans.starts
    base = 1 + spans.codes * len(distinct)
    opening = np.where(lengths == 1, single, first)
    if form.marks_only_touching:
        opening[~_touches_same_type(spans)] = middle
    codes = np.zeros(spans.bounds[-1], np.int32)
    codes[concatenated_ranges(spans.starts, spans.ends)] = np.repeat(base + middle, lengths)
    codes[spans.ends - 1] = base + last
    codes[spans.starts] = base + opening
    labels = spans.labels[:-1] if form.marks_outside else spans.labels
    return Tags(codes, tag_names(labels, scheme), spans.bounds)


def chunk(tags: Tags) -> SpanArray:
    """Read tags of any scheme as conlleval does: a tag that continues nothing opens a span."""
    parts = [split_tag(name) for name in tags.names]
    labels = tuple(sorted({label for _, label in parts} - {OUTSIDE}))
    code_of = {label: code for code, label in enumerate(labels)}
    type_of = np.array([code_of.get(label, -1) for _, label in parts], np.int64)
    opens, closes = (np.array([(p or "I") in kind for p, _ in parts], bool) for kind in (OPENS, CLOSES))

    inside = np.flatnonzero((type_of >= 0)[tags.codes])
    codes = tags.codes[inside]
    types = type_of[codes]
    first = opens[codes] | _starts_sentence(tags.bounds)[inside]
    first[:1] = True
    first[1:] |= (np.diff(inside) > 1) | (np.diff(types) != 0) | closes[codes[:-1]]
    return SpanArray(tags.bounds, inside[first], inside[np.roll(first, -1)] + 1, types[first], labels)


def legal_moves(names: Sequence[str]) -> Mask:
    """Which BIO or IOBES tag may follow which, as (from, to). A last row and column are the edge."""
    parts = [split_tag(name) for name in (*names, OUTSIDE)]
    prefixes, labels = (np.array(column) for column in zip(*parts))
    unfinished, continues = np.isin(prefixes, ["B", "I"]), np.isin(prefixes, ["I", "E"])
    must_continue = unfinished & ("E" in prefixes)
    return np.where(continues, unfinished[:, None] & (labels[:, None] == labels), ~must_continue[:, None])


def _starts_sentence(bounds: Ints) -> Mask:
    mask = np.zeros(bounds[-1] + 1, bool)
    mask[bounds] = True
    return mask


def _touches_same_type(spans: SpanArray) -> Mask:
    touches = np.zeros(len(spans), bool)
    touches[1:] = (spans.starts[1:] == spans.ends[:-1]) & (spans.codes[1:] == spans.codes[:-1])
    return touches & ~_starts_sentence(spans.bounds)[spans.starts]


def _with_outside_runs(spans: SpanArray) -> SpanArray:
    edges = np.unique(np.concatenate([spans.bounds, spans.starts, spans.ends]))
    codes = np.full(len(edges) - 1, len(spans.labels))
    codes[np.searchsorted(edges, spans.starts)] = spans.codes
    return SpanArray(spans.bounds, edges[:-1], edges[1:], codes, (*spans.labels, OUTSIDE))
