"""An even sample of the different sentences in any amount of text, in bounded memory."""

import re
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from typing import NamedTuple

from spanmill.sentences import split_sentences
from spanmill.words import spelling

_BREAKS = re.compile(r"\n>[> ]*|[^\S ]")  # with the quote marks of a reply


class Candidate(NamedTuple):
    source: str
    start: int  # in the document's text
    text: str  # on one line, and as long as it is there


def draw_pool(documents: Iterable[tuple[str, str]], known: set[str], size: int, seed: int) -> list[Candidate]:
    """From sources and their texts, the `size` sentences with the least hashes. Of copies, the first."""
    kept: dict[bytes, Candidate] = {}
    limit = None
    for candidate in _candidates(documents):
        if not (key := spelling(candidate.text)) or key in known:
            continue
        lot = blake2b(f"{seed}:{key}".encode(), digest_size=16).digest()
        if limit is None or lot < limit:
            kept.setdefault(lot, candidate)
        if len(kept) >= 2 * size:
            kept = dict(sorted(kept.items())[:size])
            limit = max(kept)
    return [kept[lot] for lot in sorted(kept)[:size]]


def _candidates(documents: Iterable[tuple[str, str]]) -> Iterator[Candidate]:
    for source, text in documents:
        for start, end in split_sentences(text):
            line = _BREAKS.sub(lambda found: " " * len(found[0]), text[start:end]).lstrip()
            yield Candidate(source, end - len(line), line.rstrip())
