"""Writes what stages depend on in place of the source tree, so an edit reruns only what it touches."""

import subprocess
from importlib import metadata
from typing import Any

from spanmill.catalog import TaggerSpec
from spanmill.corpora.fingerprint import fingerprint
from spanmill.corpora.sources import CorpusSource
from spanmill.errors import SpanmillError
from spanmill.files import remove, write_json
from spanmill.params import Params
from spanmill.stages import STAGES
from spanmill.stamps import PACKAGE, code_stamp
from spanmill.workspace import Workspace


def run(workspace: Workspace) -> None:
    params = workspace.params
    specs = [params.tagger(name) for name in dict.fromkeys(cell.tagger for cell in params.cells.values())]
    if obstacles := [f"{spec.name}: {cause}" for spec in specs if (cause := spec.obstacle())]:
        raise SpanmillError(" ".join(obstacles))
    remove(workspace.stamps)
    for stage in STAGES[1:]:
        write_json(workspace.stamp("stages", stage), code_stamp(f"spanmill.stages.{stage}"))
    for spec in specs:
        write_json(workspace.stamp("taggers", spec.name), spec.stamp() | _descriptions(params, spec))
    for name, entry in params.corpora.items():
        write_json(workspace.stamp("corpora", name), fingerprint(name, entry, workspace.root))
    write_json(workspace.stamps / "commit.json", _commit())


def _descriptions(params: Params, spec: TaggerSpec) -> dict[str, Any]:
    """In the stamp of a tagger that reads them, so that rewording one trains no other tagger again."""
    if not spec.settings.reads_descriptions():
        return {}
    corpora = [cell.corpus for cell in params.cells.values() if cell.tagger == spec.name]
    return {"descriptions": {c: CorpusSource.of(c, params.corpora[c]).descriptions() for c in corpora}}


def _commit() -> str:
    """The code's commit, for `publish`. No stage depends on it."""
    if not (PACKAGE.parent.parent / ".git").exists():
        return f"spanmill {metadata.version('spanmill')}"

    def git(*arguments: str) -> str:
        return subprocess.run(
            ["git", "-C", PACKAGE, *arguments], capture_output=True, text=True
        ).stdout.strip()

    return git("rev-parse", "--short=12", "HEAD") + ("-dirty" if git("status", "--porcelain", ".") else "")
