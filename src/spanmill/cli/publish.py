from pathlib import Path

import click


@click.command("publish")
@click.option("--study", help="A study that was run with `spanmill run --study`.")
@click.option(
    "--workspace", type=click.Path(path_type=Path), help="Where it ran. [default: workspaces/STUDY]"
)
@click.option("--out", type=click.Path(path_type=Path, file_okay=False), help="[default: reports/STUDY]")
def command(study: str | None, workspace: Path | None, out: Path | None) -> None:
    """Copy a study's report, parameters and lock to a folder for git."""
    from spanmill.scaffold import default_root
    from spanmill.stages.publish import publish
    from spanmill.workspace import Workspace

    source = Workspace(workspace or Path())
    if study and not workspace and study != source.params.study.name:
        source = Workspace(default_root(source, study))
    target = out or Path("reports", source.params.study.name)
    publish(source, target)
    click.echo(target / "index.html")
