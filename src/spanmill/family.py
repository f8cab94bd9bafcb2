"""What the pipeline asks of a tagger before it loads one. A family's `Settings` overrides what differs."""

from importlib import metadata
from importlib.util import find_spec
from pathlib import Path


class FamilySettings:
    def packages(self) -> dict[str, str]:
        """The modules that it imports, each with the name that pip knows it by."""
        return {}

    def obstacle(self) -> str | None:
        """What is missing on this machine, with the command that installs it."""
        absent = [package for module, package in self.packages().items() if not find_spec(module)]
        return f"run `pip install {' '.join(absent)}` first." if absent else None

    def loading_obstacle(self) -> str | None:
        """The same for a saved model, which may hold some of what training needed."""
        return self.obstacle()

    def paths(self) -> list[str | None]:
        """The settings that may name local files. A model depends on their content."""
        return []

    def versions(self) -> dict[str, str]:
        """Of what else a model depends on that no import statement shows, such as a program."""
        return {}

    def uses_gpu(self) -> bool:
        return False

    def is_ready_made(self) -> bool:
        """It learns nothing, so it may give types that the corpus lacks."""
        return False

    def is_timed(self) -> bool:
        """Not where the time would be that of a file or of somebody's server."""
        return True

    def reads_descriptions(self) -> bool:
        """Whether a model depends on `Run.descriptions`."""
        return False

    def needs_labels(self) -> bool:
        """If not, `train` may be empty, and its tagger may name its types as `labels`."""
        return True

    def reads_unlabelled(self) -> bool:
        """Whether a model depends on `Run.unlabelled`."""
        return not self.needs_labels()


def installed_version(name: str | None) -> dict[str, str]:
    """For `versions`. Empty unless `name` is that of an installed package."""
    found = metadata.distributions(name=name) if name and "/" not in name else ()
    return next(({str(name): distribution.version} for distribution in found), {})


def missing_pipeline(name: str | None) -> str | None:
    """For `obstacle`, where a setting names a spaCy pipeline or a path."""
    if not name or Path(name).exists():
        return None
    if name.isidentifier():  # spaCy imports a pipeline by its name
        return None if installed_version(name) else f"run `python -m spacy download {name}` first."
    return (
        f"{name} is neither a folder, a file, nor a spaCy pipeline's name such as en_core_web_lg. Check it."
    )
