"""Clears what a killed run left of DVC's locks."""

import logging
from pathlib import Path

from dvc.dvcfile import Lockfile
from dvc.exceptions import DvcException
from dvc.repo import Repo

from spanmill.errors import SpanmillError
from spanmill.files import read_json
from spanmill.workspace import Workspace

log = logging.getLogger("spanmill.run")


def discard_broken_locks(workspace: Workspace) -> None:
    """DVC rewrites two files in place, so a kill can cut them short. Its run cache restores each stage."""
    try:
        with Repo(str(workspace.root)) as repo:
            _discard_stage_lock(repo, workspace)
            _discard_path_locks(Path(repo.tmp_dir, "rwlock"))
    except DvcException as error:
        raise SpanmillError(f"DVC cannot open this workspace: {error}") from None


def _discard_stage_lock(repo: Repo, workspace: Workspace) -> None:
    lock = (workspace.root / "dvc.lock").resolve()
    try:
        Lockfile(repo, str(lock)).load()
    except DvcException:
        log.warning(
            "dvc.lock could not be read, and was moved to %s", lock.replace(workspace.state / "broken.lock")
        )


def _discard_path_locks(path: Path) -> None:
    try:
        read_json(path)
    except (SpanmillError, FileNotFoundError):
        path.unlink(missing_ok=True)
