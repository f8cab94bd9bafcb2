from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from spanmill.family import FamilySettings

# Each package of NLTK's data, with the file in it that holds its weights or words.
_DATA = {
    "averaged_perceptron_tagger_eng": "taggers/{0}/{0}.weights.json",
    "maxent_ne_chunker_tab": "chunkers/{0}/english_ace_multiclass/weights.txt",
    "words": "corpora/{0}/en-basic",
}


@dataclass(frozen=True, kw_only=True)
class Settings(FamilySettings):
    """NLTK's perceptron for parts of speech, then its maximum-entropy chunker. Both know English only."""

    def packages(self) -> dict[str, str]:
        return {"nltk": "nltk"}

    def obstacle(self) -> str | None:
        if cause := super().obstacle():
            return f"{cause} Then run {_download(list(_DATA))}."
        absent = [package for package in _DATA if _find(package) is None]
        return f"run {_download(absent)} first." if absent else None

    def versions(self) -> dict[str, str]:
        """NLTK's data has no version numbers, so digests stand in."""
        return {} if self.obstacle() else {package: _digest(_find(package)) for package in _DATA}

    def is_ready_made(self) -> bool:
        return True

    def __str__(self) -> str:
        return "NLTK's maximum-entropy chunker, ready-made"


def _download(packages: list[str]) -> str:
    return f"`python -m nltk.downloader {' '.join(packages)}`"


def _find(package: str) -> Any:
    import nltk

    try:
        return nltk.data.find(_DATA[package].format(package))
    except LookupError:
        return None


def _digest(file: Any) -> str:
    with file.open() as stream:  # it may be inside a zip file
        return sha256(stream.read()).hexdigest()
