"""What a run reports: its progress, and its account at the end."""

import logging
import sys
from dataclasses import dataclass, field

from tqdm import tqdm

_SECONDS_BETWEEN_LOG_LINES = 60
_MOST_CAUSES = 100


@dataclass(frozen=True)
class Cause:
    status: str
    reason: str
    documents: int
    example: str  # a source


@dataclass(kw_only=True)
class Summary:
    """Of all documents in the input, found = tagged + no_text + skipped + failed."""

    found: int = 0
    tagged: int = 0
    no_text: int = 0
    skipped: int = 0
    failed: int = 0
    entities: int = 0
    causes: list[Cause] = field(default_factory=list)  # the commonest first, and then notes on tagged ones
    # The rest is about this run alone.
    unchanged: int = 0  # documents that an earlier run had done
    copied: int = 0  # documents with the same bytes as another
    removed: int = 0
    kept: int = 0  # documents of an earlier run, inside what could not be read this time
    words: int = 0
    seconds: float = 0.0
    backend: str | None = None

    def add(self, status: str, reason: str | None, documents: int, example: str) -> None:
        self.found += documents
        setattr(self, status, getattr(self, status) + documents)
        if reason and len(self.causes) < _MOST_CAUSES:
            self.causes.append(Cause(status, reason, documents, example))


def progress_bar(total: int) -> tqdm:
    """In bytes of input. A log gets a line a minute."""
    logged = logging.getLogger("spanmill").isEnabledFor(logging.INFO)
    pause = 0.2 if sys.stderr.isatty() else _SECONDS_BETWEEN_LOG_LINES
    return tqdm(
        total=total or None,
        unit="B",
        unit_scale=True,
        smoothing=0,
        miniters=0,
        mininterval=pause,
        maxinterval=pause,
        delay=pause,
        disable=not (logged or sys.stderr.isatty()),
    )
