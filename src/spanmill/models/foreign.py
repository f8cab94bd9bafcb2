"""The manifests of models that were made elsewhere: on the Hub, or with spaCy."""

from pathlib import Path
from typing import Any

from spanmill.errors import SpanmillError
from spanmill.files import read_json
from spanmill.models.manifest import Manifest
from spanmill.schemes import OUTSIDE, split_tag


def on_hub(repository: str, revision: str | None) -> Manifest:
    from huggingface_hub import hf_hub_download

    try:
        config = Path(hf_hub_download(repository, "config.json", revision=revision))
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0].partition(". ")[0]
        raise SpanmillError(
            f"{repository}: no such folder, and the Hub gave no such model. ({cause})"
        ) from None
    return hub_manifest(repository, config.parent.name, config)


def hub_manifest(name: str, commit: str | None, config_file: Path) -> Manifest:
    config = _read_object(config_file)
    if not any(kind.endswith("ForTokenClassification") for kind in config.get("architectures") or []):
        raise SpanmillError(
            f"{name}: this is not a token-classification model. "
            f"To make one of it, use `spanmill train DATA --tagger minilm --set encoder={name}`."
        )
    tags = list(config.get("id2label", {}).values())
    labels = {split_tag(tag)[1] for tag in tags}
    if OUTSIDE not in labels:
        raise SpanmillError(
            f"{name}: none of its tags ({', '.join(tags[:4])}...) is O, so every word would be an entity. "
            "Name the tags under `id2label` in a copy of its config.json."
        )
    settings = {"model": name, "revision": commit}
    return Manifest(tagger=name, family="hub", settings=settings, labels=sorted(labels - {OUTSIDE}))


def spacy_manifest(name: str, meta_file: Path) -> Manifest:
    meta = _read_object(meta_file)
    parts = meta.get("labels", {})
    if not (labels := {label for part in ("ner", "entity_ruler") for label in parts.get(part, [])}):
        raise SpanmillError(f"{name}: this spaCy pipeline finds no entities, since it has no `ner`.")
    return Manifest(
        tagger=f"{name} {meta.get('version', '')}".strip(),
        family="spacy",
        settings={"pipeline": name},
        labels=sorted(labels),
    )


def _read_object(path: Path) -> dict[str, Any]:
    if not isinstance(content := read_json(path), dict):
        raise SpanmillError(f"{path}: this does not describe a model. Name a model's folder.")
    return content
