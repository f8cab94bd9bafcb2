"""Validates labelled data, and looks for what will hurt training."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spanmill.api.reading import require_valid, resolve
from spanmill.formats.options import ReadOptions
from spanmill.quality.consistency import missed_mentions, rare_types, two_types
from spanmill.quality.copies import Agreement, agreement, disagreements, leaks
from spanmill.quality.disputes import disputed_labels
from spanmill.quality.findings import Finding, Rows
from spanmill.results import SplitStatistics
from spanmill.scaffold import current_workspace
from spanmill.validation.statistics import corpus_statistics


@dataclass(frozen=True)
class Checked:
    splits: dict[str, SplitStatistics]
    ledger: dict[str, Any]  # the totals of the import
    agreement: list[Agreement]
    findings: dict[str, list[Finding]]  # by kind, the likeliest faults first


def check(data: str | Path, *, tagger: str | None = "crf", **reading: Any) -> Checked:
    """Raises if `data` cannot be trained on. `tagger` is cross-validated to dispute labels, unless None."""
    spec = current_workspace().params.tagger(tagger) if tagger else None
    corpus, source = resolve(data, ReadOptions(**reading))
    require_valid(str(data), corpus, source)
    rows = Rows(corpus)
    findings = {
        "rare_types": rare_types(rows),
        "disagreements": disagreements(rows),
        "two_types": two_types(rows),
        "missed_mentions": missed_mentions(rows),
        "near_duplicates": leaks(rows),
    }
    if spec:
        findings["disputed_labels"] = disputed_labels(rows, spec)
    return Checked(corpus_statistics(corpus), rows.examples.ledger.totals(), agreement(rows), findings)
