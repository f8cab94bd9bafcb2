"""Writes a trained transformer in the Hugging Face Hub's layout."""

from pathlib import Path
from typing import Any

from spanmill.errors import SpanmillError
from spanmill.files import atomic
from spanmill.lineage.models import lineage_of, made_model
from spanmill.lineage.recording import begin, record_command
from spanmill.models.backends import FP32, open_tagger
from spanmill.models.model import Model
from spanmill.models.origin import find_model


def export_model(model: Model | str | Path, out: str | Path) -> None:
    """`out` must be new or empty. It then loads in `transformers.pipeline`, and can be uploaded as it is."""
    run, out = begin("export"), Path(out).resolve()
    origin = model.origin if isinstance(model, Model) else find_model(model)
    if origin.manifest.family != "transformer":
        raise SpanmillError(
            f"{origin.folder or model}: only a trained transformer has the Hub's layout, and this is of the "
            f"family {origin.manifest.family}."
        )
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise SpanmillError(f"{out}: this is already there. Remove it, or choose another folder.")

    from spanmill.taggers.transformer.hub_layout import hub_layout

    tagger: Any = open_tagger(origin, FP32, 1)
    with atomic(out) as scratch:
        for part in hub_layout(tagger):
            part.save_pretrained(scratch)
    record_command(run, made_model(find_model(out), [lineage_of(origin)]), out, {})
