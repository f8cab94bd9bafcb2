from pathlib import Path

import click

from spanmill.cli.run import become_flow

workspace = click.option(
    "--workspace", "root", type=click.Path(path_type=Path), default=".", help="By default, this folder."
)
port = click.option("--port", type=click.IntRange(1, 65535), default=4200, show_default=True)


@click.command("serve")
@workspace
@port
def command(root: Path, port: int) -> None:
    """Run the schedules in prefect.yaml until stopped, and show them in Prefect."""
    become_flow(root, "serve", str(port))
