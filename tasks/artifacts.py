"""What a run leaves in Prefect's user interface. Tables, since there a user's text is never markup."""

import csv
from dataclasses import asdict
from pathlib import Path

from prefect.artifacts import create_table_artifact

from spanmill.archive.summary import Summary
from spanmill.escaping import visible


def publish_scores(scores: Path) -> None:
    with scores.open(encoding="utf-8", newline="") as file:
        create_table_artifact(
            list(csv.DictReader(file)), key="scores", description="Scores on the test splits"
        )


def publish_summary(key: str, summary: Summary, **more: int) -> None:
    """A row for each count, and then for each reason that documents have no entities."""
    facts = more | asdict(summary) | {"seconds": round(summary.seconds, 1)}
    rows = [
        {"what": name, "value": value, "reason": "", "example": ""}
        for name, value in facts.items()
        if name != "causes" and value is not None
    ]
    rows += [
        {"what": c.status, "value": c.documents, "reason": visible(c.reason), "example": visible(c.example)}
        for c in summary.causes
    ]
    create_table_artifact(rows, key=key, description="Documents and entities")
