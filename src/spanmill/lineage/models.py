"""The artifacts for a model, and for the weights that it started from."""

import json
import logging
import re
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from spanmill.errors import SpanmillError
from spanmill.files import digest_json
from spanmill.lineage.folders import Folder
from spanmill.lineage.graph import Lineage, folder_and_files, hashed
from spanmill.lineage.records import Artifact
from spanmill.models.manifest import MANIFEST
from spanmill.models.origin import LINEAGE, Origin, find_model

log = logging.getLogger(__name__)


def made_model(
    origin: Origin, parents: Sequence[Lineage], name: str | None = None, measured_on: str | None = None
) -> Lineage:
    """The parents of a cascade or an ensemble begin with its parts, in order."""
    manifest, facts = origin.manifest, asdict(origin.manifest)
    if origin.folder and not (origin.folder / MANIFEST).exists():  # it is known by its absolute path
        facts |= {"tagger": origin.folder.name, "settings": {}}
    parts = {part: parent.subject.id for part, parent in zip(manifest.parts(), parents)}
    facts |= {"parts": parts, "measured_on": measured_on}
    model = Artifact(
        kind="model", name=name or facts["tagger"], digest=origin.digest, files=origin.files, facts=facts
    )
    return Lineage.of(model, parents, origin.folder)


def lineage_of(origin: Origin) -> Lineage:
    """What a model's folder says of it, if that is about these very files."""
    if origin.folder and (origin.folder / LINEAGE).exists():
        try:
            if (found := Folder(origin.folder).load()).subject.digest == origin.digest:
                return found
            cause = f"{origin.folder}: its files have changed since it was made."
        except SpanmillError as error:
            cause = str(error)
        log.warning("%s Where this model came from is recorded as unknown.", cause)
    parts = [lineage_of(part) for part in origin.layers or origin.members if part is not origin]
    return made_model(origin, parts if origin.folder or origin.layers else bases(origin))


def lineage_of_part(part: Origin, original: Origin) -> Lineage:
    """A copy lacks the runs of its original, and the copy of a Hub model is another artifact."""
    return (
        lineage_of(original) if part.digest == original.digest else made_model(part, [lineage_of(original)])
    )


def bases(origin: Origin) -> list[Lineage]:
    """The weights, vectors or files that its settings name."""
    spec, settings = origin.spec(), origin.manifest.settings
    found = []
    for name in spec.paths():
        if (path := Path(name)).resolve() == origin.folder:  # the model has replaced what it started from
            found.append(_pinned(path.resolve().name, None))
        elif settings.get("start_from") and (path / LINEAGE).exists():
            found.append(_trained_base(lineage_of(find_model(path)), path))
        elif path.exists():
            folder, files = folder_and_files(path)
            found.append(Lineage.of(hashed("base", path.resolve().name, folder, files), place=folder))
        elif "/" in name or name in (settings.get("encoder"), settings.get("model")):
            asked = _revision_asked(name, settings)
            snapshot = hub_snapshot(name, asked)
            found.append(_pinned(name, snapshot.name if snapshot else asked, hub=True))
        else:
            found.append(_pinned(name, spec.settings.versions().get(name)))
    return found


def _revision_asked(repository: str, settings: dict[str, Any]) -> str | None:
    """As in `repository@revision`, or else under a key of its own."""
    if named := re.search(rf"{re.escape(repository)}@([\w.-]+)", json.dumps(settings)):
        return named[1]
    return None if settings.get("start_from") else settings.get("revision")


def _trained_base(model: Lineage, folder: Path) -> Lineage:
    """Another model in the role of a base, so that its own corpora and bases are traced too."""
    name = f"{model.subject.name}, as trained in {folder.resolve().name}"
    return Lineage.of(replace(model.subject, kind="base", name=name, facts={}), [model], model.place)


def hub_snapshot(repository: str, revision: str | None) -> Path | None:
    """Its folder in the Hub's cache, which is named after the commit. Nothing is downloaded."""
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(repository, "config.json", revision=revision)
    except ValueError:
        return None
    return Path(config).parent if isinstance(config, str) else None


def _pinned(name: str, revision: str | None, *, hub: bool = False) -> Lineage:
    base = Artifact(kind="base", name=name, digest=digest_json([name, revision]))
    return Lineage.of(replace(base, facts={"revision": revision, "hub": hub}))
