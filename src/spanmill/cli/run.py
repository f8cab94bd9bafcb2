import os
import sys
from pathlib import Path

import click


@click.command("run")
@click.option("--study", help="A preset in studies/. By default, the study in params.yaml.")
@click.option(
    "--workspace", type=click.Path(path_type=Path), help="Where to run it. [default: workspaces/STUDY]"
)
@click.option("--jobs", type=click.IntRange(1), help="Stages at a time. [default: cores / training.threads]")
@click.option(
    "--resume",
    "published",
    type=click.Path(path_type=Path),
    help="A folder of `spanmill publish`. Its results are kept, and only the rest is run.",
)
def command(study: str | None, workspace: Path | None, jobs: int | None, published: Path | None) -> None:
    """Run a study's stale stages under Prefect."""
    from spanmill.scaffold import study_workspace
    from spanmill.workspace import Workspace

    chosen = Workspace() if study else Workspace(workspace or Path())
    if study and (workspace or study != chosen.params.study.name):
        chosen = study_workspace(chosen, study, workspace)
    if published:
        from spanmill.stages.resuming import resume

        with chosen.exclusively():
            resume(chosen, published)
    become_flow(chosen.root, "reproduce", *(["--jobs", str(jobs)] if jobs else []))


def become_flow(root: Path, module: str, *arguments: str) -> None:
    """Replace this process with a module in the workspace's own flows/."""
    from spanmill.workspace import Workspace

    click.echo(f"The study {Workspace(root).params.study.name}, in {root.resolve()}", err=True)
    os.chdir(root)
    os.execv(sys.executable, [sys.executable, "-m", f"flows.{module}", *arguments])
