"""The reverse question: what came from this corpus, model or document?"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from spanmill.archive.digests import read_sources
from spanmill.archive.tables import source_tables
from spanmill.errors import SpanmillError, unknown_name
from spanmill.files import digest, digest_listing, files_under
from spanmill.lineage.finding import folders_under
from spanmill.lineage.graph import hashed
from spanmill.lineage.records import Artifact
from spanmill.models.origin import model_files

_SHORTEST_DIGEST = 8


@dataclass(frozen=True)
class Use:
    kind: str  # model, report or archive
    folder: str
    digest: str


def uses(what: str, tops: list[Path]) -> list[Use]:
    """`what` is a name, the start of a digest, or a path, which stands for its content."""
    digests, documents = _digests(Path(what))
    found, names, known = [], set[str](), bool(digests)
    for folder in {folder.path.resolve(): folder for top in tops for folder in folders_under(top)}.values():
        lineage = folder.load(runs=False)
        made, artifacts = lineage.subject, lineage.artifacts.values()
        names.update(one.name for one in artifacts if one.kind in ("raw corpus", "model", "base"))
        matches = {one.id for one in artifacts if _is(one, what, digests)}
        if matches - {made.id} or _any_is(_sources(folder.path, made), what, documents):
            found.append(Use(made.kind, str(folder.path), made.digest))
        known |= bool(matches)
    if not (found or known):
        raise SpanmillError(f"no such file or folder, and an {unknown_name('corpus or model', what, names)}")
    return found


def _digests(path: Path) -> tuple[set[str], set[str]]:
    """Those that stand for all of a file or folder, and those of the documents in it."""
    if not path.is_dir():
        own = {digest(path)} if path.is_file() else set()
        return own, own
    folder = hashed("documents", path.name, path, files_under(path))
    as_a_model = digest_listing({name: folder.files[name] for name in model_files(path)})
    return {folder.digest, as_a_model}, set(folder.files.values())


def _sources(folder: Path, made: Artifact) -> Iterator[str]:
    tables = source_tables(made.files) if made.kind == "archive" else []
    return (sha256 for name in tables for _, sha256 in read_sources(folder / name) if sha256)


def _is(artifact: Artifact, what: str, digests: set[str]) -> bool:
    names = (artifact.name, artifact.name.partition(", seed")[0])
    return what in names or _any_is([artifact.digest, *artifact.files.values()], what, digests)


def _any_is(recorded: Iterable[str], what: str, digests: set[str]) -> bool:
    return any(one in digests or (len(what) >= _SHORTEST_DIGEST and one.startswith(what)) for one in recorded)
