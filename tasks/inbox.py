"""Finds the files in an inbox that have arrived whole, and tags them."""

import os
import re
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE

from spanmill.api.tagging import tag
from spanmill.archive.listing import Listing
from spanmill.archive.summary import Summary
from spanmill.errors import SpanmillError
from tasks.records import run_ids

# The names under which rsync, browsers and the like write a file. Its rows would outlast the renaming.
_TEMPORARY = re.compile(
    r"(?:^|/)\.|\.(?:part|partial|filepart|crdownload|download|tmp)(?:/|$)", re.IGNORECASE
)


class Arrivals:
    """Not a dataclass: Prefect would walk through every path."""

    def __init__(self, whole: list[str], waiting: int) -> None:
        self.whole, self.waiting = whole, waiting


@task(task_run_name="find arrivals", cache_policy=NO_CACHE, persist_result=False)
def find_arrivals(inbox: Path, out: Path, quiet_seconds: float) -> Arrivals:
    """A file counts as whole if nothing writes to it for so long. Machines' clocks need not agree."""
    try:
        inbox.mkdir(exist_ok=True)
    except OSError as error:
        raise SpanmillError(f"{inbox}: {error.strerror}. Name a folder as `inbox` in prefect.yaml.") from None
    if before := _versions(inbox, out):
        time.sleep(quiet_seconds)
    now = _versions(inbox, out)
    whole = [path for path, version in now.items() if version and version == before.get(path)]
    return Arrivals(whole, len(now) - len(whole))


def _versions(inbox: Path, out: Path) -> dict[str, tuple[int, int] | None]:
    """Each file's size and time of change, or None under a temporary name."""
    listing, versions = Listing(inbox, out, None), dict[str, tuple[int, int] | None]()
    for file in listing.files():
        path = os.fsdecode(file.location)
        temporary = _TEMPORARY.search(path.removeprefix(listing.roots[0].location))
        versions[path] = None if temporary else (file.size, _changed(path))
    return versions


def _changed(path: str) -> int:
    with suppress(OSError):  # tagging says why it cannot be read
        return Path(path).stat().st_ctime_ns
    return 0


@task(task_run_name="tag", cache_policy=NO_CACHE, persist_result=False)
def tag_arrivals(arrivals: Arrivals, model: str, out: Path, **choices: Any) -> Summary:
    # Otherwise a cell's folder could be taken for a Hub id.
    if Path(model).parts[:1] == ("models",) and not Path(model).exists():
        raise SpanmillError(
            f"{model}: this model is not trained yet, so the inbox's files wait. "
            "Train it with `spanmill run`, or name another `model` in prefect.yaml."
        )
    os.environ.update(run_ids())
    return tag(filter(os.path.lexists, arrivals.whole), model, out, relative_to=".", **choices)
