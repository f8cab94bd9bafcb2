"""Writes what stages depend on in place of the source tree, so an edit reruns only what it touches."""

import subprocess
from importlib import metadata

from spanmill.corpora.fingerprint import fingerprint
from spanmill.errors import SpanmillError
from spanmill.files import digest, remove, write_json
from spanmill.stages import STAGES
from spanmill.stamps import PACKAGE, code_stamp
from spanmill.workspace import Workspace


def run(workspace: Workspace) -> None:
    params = workspace.params
    remove(workspace.stamps)
    for stage in STAGES[1:]:
        write_json(workspace.stamp("stages", stage), code_stamp(f"spanmill.stages.{stage}"))
    for name in dict.fromkeys(cell.tagger for cell in params.cells.values()):
        spec = params.tagger(name)
        if obstacle := spec.obstacle():
            raise SpanmillError(f"{name}: {obstacle}")
        files = [digest(path) for path in spec.local_inputs()]
        write_json(workspace.stamp("taggers", name), code_stamp(spec.module) | {"files": files})
    for name, entry in params.corpora.items():
        write_json(workspace.stamp("corpora", name), fingerprint(name, entry, workspace.root))
    write_json(workspace.stamps / "commit.json", _commit())


def _commit() -> str:
    """The code's commit, for `publish`. No stage depends on it."""
    if not (PACKAGE.parent.parent / ".git").exists():
        return f"spanmill {metadata.version('spanmill')}"

    def git(*arguments: str) -> str:
        return subprocess.run(
            ["git", "-C", PACKAGE, *arguments], capture_output=True, text=True
        ).stdout.strip()

    return git("rev-parse", "--short=12", "HEAD") + ("-dirty" if git("status", "--porcelain", ".") else "")
