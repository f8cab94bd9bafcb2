"""Reads a sample of unlabelled documents to learn from."""

import logging
from collections.abc import Sequence
from typing import Any, NamedTuple

from spanmill.api.tagging import open_inputs
from spanmill.archive.ledger import Ledger
from spanmill.archive.listing import Input
from spanmill.archive.sampling import sample
from spanmill.corpora.unseen import unseen
from spanmill.errors import SpanmillError
from spanmill.lineage.documents import sampled_documents
from spanmill.lineage.graph import Lineage
from spanmill.models.texts import sentences_of
from spanmill.spans import Sentence
from spanmill.tables import Examples
from spanmill.words import Style

log = logging.getLogger(__name__)

WORDS = 300_000
_CHARACTERS_PER_WORD = 5.5


class Documents(NamedTuple):
    texts: list[str]
    sources: Sequence[Lineage]

    def sentences(self, style: Style, held_out: Sequence[Examples] = ()) -> list[Sentence]:
        """Each once, and none that is in `held_out`."""
        found = sentences_of(self.texts, None, style)
        if not (kept := unseen(found, held_out)):
            raise SpanmillError(
                "every sentence of the documents is in the validation or test data. Give others."
            )
        also = ", or in the validation or test data" if any(held_out) else ""
        log.info(
            "%s unlabelled sentences (%s more are repeats%s)",
            f"{len(kept):,}",
            f"{len(found) - len(kept):,}",
            also,
        )
        return kept


def read_documents(documents: Input, words: int = WORDS, reading: dict[str, Any] | None = None) -> Documents:
    """About so many words from all over `documents`, which are as for `tag`."""
    inputs = open_inputs(documents, reading or {})
    sampled = sample(inputs, Ledger(inputs.listing.files()).files, round(words * _CHARACTERS_PER_WORD))
    if not (sampled := [part for part in sampled if part.text]):
        raise SpanmillError("the documents hold no text. `spanmill tag` gives the reason for each.")
    return Documents([part.text for part in sampled], sampled_documents(inputs.listing, sampled))
