"""Loads a spaCy pipeline, for its entities, its parser or its vectors."""

from pathlib import Path
from typing import TYPE_CHECKING

from spanmill.errors import SpanmillError

if TYPE_CHECKING:
    from spacy.language import Language


def load_pipeline(name: str | Path, exclude: list[str] | None = None) -> "Language":
    import spacy

    try:
        return spacy.load(name, exclude=exclude or [])
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise SpanmillError(
            f"{name}: spaCy cannot load this pipeline. Install, copy or train it again. ({cause})"
        ) from None
