from pathlib import Path

import click


@click.command("init")
@click.argument("folder", type=click.Path(path_type=Path, file_okay=False))
def command(folder: Path) -> None:
    """Make a workspace with the pipeline and the sample study."""
    from spanmill.scaffold import init_workspace

    init_workspace(folder)
    click.echo(f"Made a workspace in {folder.resolve()}. Run `spanmill run` there.", err=True)
