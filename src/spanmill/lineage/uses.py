"""The reverse question: what came from this corpus, model or document?"""

from dataclasses import dataclass
from pathlib import Path

from spanmill.archive.digests import read_sources
from spanmill.archive.tables import SOURCES
from spanmill.errors import SpanmillError, unknown_name
from spanmill.files import digest, files_under
from spanmill.lineage.folders import folders_under
from spanmill.lineage.records import Artifact
from spanmill.models.origin import digest_listing, model_files

_SHORTEST_DIGEST = 8


@dataclass(frozen=True)
class Use:
    kind: str  # model, report or archive
    folder: str
    digest: str


def uses(what: str, tops: list[Path]) -> list[Use]:
    """`what` is a name, the start of a digest, or a path, which stands for its content."""
    digests, names, found, known = _digests(Path(what)), set[str](), [], False
    documents = {digest(file) for file in files_under(Path(what))} if Path(what).is_dir() else digests
    for folder in {folder.path.resolve(): folder for top in tops for folder in folders_under(top)}.values():
        lineage = folder.load(runs=False)
        names |= {
            one.name for one in lineage.artifacts.values() if one.kind in ("raw corpus", "model", "base")
        }
        matches = {key for key, artifact in lineage.artifacts.items() if _is(artifact, what, digests)}
        matches |= {SOURCES} if _has_source(folder.path, lineage.subject, what, documents) else set()
        known |= bool(matches)
        if matches - {lineage.subject.id}:
            found.append(Use(lineage.subject.kind, str(folder.path), lineage.subject.digest))
    if not (known or digests):
        raise SpanmillError(f"no such file or folder, and an {unknown_name('corpus or model', what, names)}")
    return found


def _has_source(folder: Path, made: Artifact, what: str, digests: set[str]) -> bool:
    tables = [name for name in made.files if made.kind == "archive" and name.startswith(f"{SOURCES}/")]
    hashes = (sha256 for name in tables for _, sha256 in read_sources(folder / name) if sha256)
    return any(one in digests or (len(what) >= _SHORTEST_DIGEST and one.startswith(what)) for one in hashes)


def _digests(path: Path) -> set[str]:
    if path.is_dir():
        return {digest(path), digest_listing({name: digest(path / name) for name in model_files(path)})}
    return {digest(path)} if path.is_file() else set()


def _is(artifact: Artifact, what: str, digests: set[str]) -> bool:
    own = {artifact.digest, *artifact.files.values()}
    abbreviated = len(what) >= _SHORTEST_DIGEST and any(one.startswith(what) for one in own)
    return bool(own & digests) or abbreviated or what in (artifact.name, artifact.name.partition(", seed")[0])
