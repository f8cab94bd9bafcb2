"""Tags an archive on a Dask cluster, with one Prefect task run for each shard."""

import os
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click
from prefect import flow
from prefect.settings import PREFECT_API_URL

from flows.server import recording
from spanmill.api.tagging import tag
from spanmill.archive.summary import Summary
from spanmill.cli import options
from spanmill.cli.output import print_json
from spanmill.cli.tag import print_summary
from spanmill.errors import SpanmillError
from spanmill.models.origin import find_model
from tasks.artifacts import publish_summary
from tasks.cluster import local_cluster, users_cluster
from tasks.endings import WATCHED
from tasks.records import run_ids
from tasks.shards import DaskWorkers


@flow(persist_result=False, **WATCHED)
def tag_archive(
    paths: list[str],
    model: str,
    out: Path,
    workers: int | None = None,
    scheduler: str | None = None,
    choices: dict[str, Any] | None = None,
) -> Summary:
    """Without `scheduler`, a cluster starts on this machine. `choices` go to `spanmill.tag`."""

    def start_workers() -> DaskWorkers:
        origin = find_model(model)
        if scheduler:
            return DaskWorkers(nullcontext(users_cluster(origin, scheduler, PREFECT_API_URL.value() or "")))
        return DaskWorkers(local_cluster(origin, workers))

    os.environ.update(run_ids())
    publish_summary("archive", summary := tag(paths, model, out, workers=start_workers, **(choices or {})))
    return summary


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@options.model
@click.option("--out", required=True, type=click.Path(path_type=Path), help="A folder that workers can see.")
@click.option("--scheduler", metavar="ADDRESS", help="Your Dask scheduler. [default: a local cluster]")
@options.rules
@options.tagging
@options.reading
@options.as_json
def main(
    paths: tuple[str, ...],
    model: str,
    out: Path,
    scheduler: str | None,
    workers: int | None,
    as_json: bool,
    **rest: Any,
) -> None:
    """Tag files, folders, archives and URLs on Dask. Run it again to resume, or to tag what has changed."""
    if scheduler and workers:
        raise click.UsageError("--workers sizes a local cluster, so it goes without --scheduler.")
    choices = options.tagging_choices(rest)
    try:
        with recording():
            summary = tag_archive(list(paths), model, out, workers, scheduler, choices)
    except (SpanmillError, OSError) as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run the same command to resume.")
    (print_json if as_json else print_summary)(summary)


if __name__ == "__main__":
    main()
