"""Finds the model that a user names, without loading it."""

import re
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from importlib import metadata
from pathlib import Path
from typing import Any

from spanmill.catalog import TaggerSpec, parse_tagger
from spanmill.errors import SpanmillError
from spanmill.files import digest, digest_json, digest_listing, files_under
from spanmill.models.foreign import hub_manifest, on_hub, spacy_manifest
from spanmill.models.manifest import MANIFEST, Manifest, read_manifest

LINEAGE, SEEDS = "lineage.json", "seeds"  # in a model's folder
MODEL_DIGITS = 16  # of its digest, in tagged rows
RULES, ZERO_SHOT = "rules", "zero_shot"  # families
_ABOUT_A_MODEL = (LINEAGE, "README.md")
_HUB_ID = re.compile(r"(?P<repository>\w[\w.-]*/\w[\w.-]*)(?:@(?P<revision>\S+))?")


@dataclass(frozen=True)
class Origin:
    """All that another process needs to load the very same model."""

    manifest: Manifest
    folder: Path | None  # None for a Hub id or an installed pipeline, which its settings pin
    rules_file: Path | None = None  # in place of a folder; the manifest's `inputs` is its SHA-256
    layers: tuple["Origin", ...] = ()  # of an overlay, in place of a folder: a model, and the rules over it

    @cached_property
    def digest(self) -> str:
        return digest_listing(self.files) if self.folder else digest_json(asdict(self.manifest))

    @cached_property
    def files(self) -> dict[str, str]:
        """The SHA-256 of each."""
        return {name: digest(self.folder / name) for name in model_files(self.folder)} if self.folder else {}

    @property
    def short_digest(self) -> str:
        return self.digest[:MODEL_DIGITS]

    def spec(self, **changes: Any) -> TaggerSpec:
        place = {"path": str(self.rules_file)} if self.rules_file else {}
        row = {"family": self.manifest.family, **self.manifest.settings, **place, **changes}
        return parse_tagger(self.manifest.tagger, row, str(self.folder or self.manifest.tagger))

    @cached_property
    def members(self) -> list["Origin"]:
        """The parts of a cascade or an ensemble, or else this model alone. Each has a back end."""
        if self.layers:
            return self.layers[0].members
        if self.folder and (parts := self.manifest.parts()):
            return [find_model(self.folder / part) for part in parts]
        return [self]


def model_files(folder: Path) -> list[str]:
    """Those that decide what it finds, and so its digest."""
    names = (file.relative_to(folder) for file in files_under(folder))
    return [name.as_posix() for name in names if name.name not in _ABOUT_A_MODEL and name.parts[0] != SEEDS]


def find_model(name: str | Path) -> Origin:
    """A folder, a rules file, an installed spaCy pipeline, or a Hub id with an optional @revision."""
    if (path := Path(name).expanduser()).suffix.lower() in (".yaml", ".yml"):
        return find_rules(path)
    if path.exists():
        return _in_folder(path)
    if pipeline := next(iter(metadata.entry_points(group="spacy_models", name=str(name))), None):
        meta = next(file for file in pipeline.dist.files or [] if file.name == "meta.json")  # type: ignore[union-attr]
        return Origin(spacy_manifest(str(name), Path(str(meta.locate()))), None)
    # A slip in a folder's name is not sent to the Hub.
    if isinstance(name, str) and (parts := _HUB_ID.fullmatch(name)) and not path.parent.exists():
        return Origin(on_hub(**parts.groupdict()), None)
    raise SpanmillError(
        f"{name}: no model here. Name a model's folder, a Hub id such as dslim/bert-base-NER, "
        "a spaCy pipeline that is installed, or a rules file that ends in .yaml."
    )


def find_rules(name: str | Path) -> Origin:
    """A rules file, or the folder of a `rules` model."""
    if (path := Path(name).expanduser()).is_dir():
        return _in_folder(path)
    if not path.is_file():
        raise SpanmillError(f"{name}: no such file. Name a YAML file of rules.")
    file, settings = path.resolve(), {"path": path.resolve().name, "learn": False}
    manifest = Manifest(tagger=file.name, family=RULES, settings=settings, labels=[], inputs=digest(file))
    spec = Origin(manifest, None, path).spec()
    family: Any = spec.tagger_class()
    return Origin(replace(manifest, labels=family.ready_made(spec.settings, 1).labels), None, file)


def described(spec: TaggerSpec) -> Origin:
    """A zero-shot model, which its settings pin."""
    manifest = Manifest(
        tagger=spec.name,
        family=spec.family,
        settings=asdict(spec.settings),
        labels=sorted(spec.settings.types),
        inputs=digest_json([digest(path) for path in spec.local_inputs()]),
    )
    return Origin(manifest, None)


def _in_folder(path: Path) -> Origin:
    folder = path.resolve()
    if not (folder / MANIFEST).exists():
        if (folder / "config.json").exists():
            return Origin(hub_manifest(str(folder), None, folder / "config.json"), folder)
        if (folder / "config.cfg").exists() and (folder / "meta.json").exists():
            return Origin(spacy_manifest(str(folder), folder / "meta.json"), folder)
    return Origin(read_manifest(path), folder)
