"""Guards the folder that a new model is saved in."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from spanmill.errors import SpanmillError
from spanmill.files import remove
from spanmill.locking import held
from spanmill.models.manifest import read_manifest


def refuse_to_overwrite(out: Path, *inputs: object) -> None:
    """A model replaces all of `out`. `inputs` are what it is made from: paths, or lists with some."""
    try:
        if out.exists() and (out.is_file() or any(out.iterdir())):
            read_manifest(out)
    except SpanmillError:
        raise SpanmillError(f"{out}: this holds something other than a model. Choose a new folder.") from None
    if Path.cwd().is_relative_to(out):
        raise SpanmillError(f"{out}: a model replaces its folder, so name one below the working directory.")
    if any(_lies_in(out, given) for given in inputs):
        raise SpanmillError(f"{out}: this holds what the new model is made from. Choose a new folder.")


def _lies_in(folder: Path, given: object) -> bool:
    if isinstance(given, list | tuple | set):
        return any(_lies_in(folder, one) for one in given)
    if not isinstance(given, str | Path):
        return False
    path = Path(os.path.expanduser(given)).resolve()  # noqa: PTH111 (that one raises for a name like ~old)
    return path.is_relative_to(folder) and path.exists()


@contextmanager
def checkpoints(out: Path) -> Iterator[Path]:
    """A folder beside `out` that stays until training has succeeded."""
    folder = out.with_name(f".{out.name}.checkpoints")
    with held(folder / "lock", f"{out}: another run is training into this folder. Wait, or choose another."):
        yield folder
    remove(folder)
