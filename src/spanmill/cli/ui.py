import os
import sys
from pathlib import Path

import click


@click.command("ui")
@click.option("--workspace", type=click.Path(path_type=Path), default=".", help="By default, this folder.")
@click.option("--port", type=click.IntRange(1, 65535), default=4200, show_default=True)
def command(workspace: Path, port: int) -> None:
    """Browse a workspace's runs in Prefect, on this machine only."""
    from spanmill.workspace import Workspace

    click.echo(f"Serving the runs of the study {Workspace(workspace).params.study.name}", err=True)
    os.chdir(workspace)
    os.execv(sys.executable, [sys.executable, "-m", "flows.server", str(port)])
