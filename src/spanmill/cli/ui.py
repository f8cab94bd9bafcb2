from pathlib import Path

import click

from spanmill.cli import serve
from spanmill.cli.run import become_flow


@click.command("ui")
@serve.workspace
@serve.port
def command(root: Path, port: int) -> None:
    """Browse a workspace's runs in Prefect, on this machine only."""
    become_flow(root, "serve", str(port), "--ui-only")
