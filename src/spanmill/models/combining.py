"""Writes the folder of a model that is made of other models."""

from collections.abc import Sequence
from pathlib import Path
from typing import cast

from spanmill.errors import SpanmillError
from spanmill.files import atomic, copy, digest_json, remove
from spanmill.models.backends import NATIVE, open_tagger
from spanmill.models.manifest import ENSEMBLE, MANIFEST, Manifest
from spanmill.models.origin import SEEDS, Origin, find_model
from spanmill.taggers.protocol import Tagger


def require_part(origin: Origin, out: Path) -> None:
    """Refuse a model that cannot become part of one in `out`."""
    if origin.manifest.parts():
        raise SpanmillError(
            f"{origin.folder}: this is made of several models. Name one of the folders in it."
        )
    if origin.folder and (out.is_relative_to(origin.folder) or origin.folder.is_relative_to(out)):
        raise SpanmillError(f"{out}: this would replace or change the model {origin.folder}. Choose another.")


def own_copy(origin: Origin, folder: Path) -> Origin:
    """So that the whole loads without the network, and outlives the models that it was made of."""
    with atomic(folder) as scratch:
        if origin.folder and (origin.folder / MANIFEST).exists():
            copy(origin.folder, scratch)
            remove(scratch / SEEDS)
        else:
            origin.manifest.write(scratch)
            cast(Tagger, open_tagger(origin, NATIVE, 1)).save(scratch)
    return find_model(folder)


def write_ensemble(members: Sequence[Origin], votes: int | None, folder: Path) -> Manifest:
    """By default a mention needs more than half of the votes."""
    manifests = [member.manifest for member in members]
    votes = len(members) // 2 + 1 if votes is None else votes
    if len(members) < 2 or not 1 <= votes <= len(members):
        raise SpanmillError("an ensemble needs two models or more, and from one vote to as many as it has.")
    if strangers := [m for m in manifests if not set(m.labels) & set(manifests[0].labels)]:
        raise SpanmillError(f"{strangers[0].tagger} and {manifests[0].tagger} have no type in common.")
    manifest = Manifest(
        tagger=" + ".join(m.tagger for m in manifests),
        family=ENSEMBLE,
        settings={"members": len(members), "votes": votes},
        labels=sorted({label for m in manifests for label in m.labels}),
        style=manifests[0].style,
        inputs=digest_json([member.digest for member in members]),
    )
    for member, part in zip(members, manifest.parts()):
        own_copy(member, folder / part)
    manifest.write(folder)
    return manifest
