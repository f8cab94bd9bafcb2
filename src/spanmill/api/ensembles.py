"""Combines trained models by vote."""

from collections.abc import Sequence
from pathlib import Path

from spanmill.api.folders import refuse_to_overwrite
from spanmill.files import atomic
from spanmill.lineage.models import lineage_of_part, made_model
from spanmill.lineage.recording import begin, record_command
from spanmill.models.combining import require_part, write_ensemble
from spanmill.models.model import Model
from spanmill.models.origin import find_model


def ensemble(models: Sequence[str | Path], out: str | Path, *, votes: int | None = None) -> Model:
    """Save a model that keeps each mention which so many of `models` find: by default, more than half."""
    out, members = Path(out).resolve(), [find_model(model) for model in models]
    refuse_to_overwrite(out)
    for member in members:
        require_part(member, out)
    run = begin("ensemble")
    with atomic(out) as scratch:
        settings = write_ensemble(members, votes, scratch).settings
    whole = find_model(out)
    record_command(run, made_model(whole, list(map(lineage_of_part, whole.members, members))), out, settings)
    return Model(whole)
