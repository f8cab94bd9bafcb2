from pathlib import Path

import click


@click.command("ensemble")
@click.argument("models", nargs=-1, required=True, metavar="MODEL...")
@click.option("--out", required=True, type=click.Path(path_type=Path), help="The ensemble's folder.")
@click.option("--votes", type=click.IntRange(1), help="That a mention needs. [default: more than half]")
def command(models: tuple[str, ...], out: Path, votes: int | None) -> None:
    """Combine models into one that tags by their vote."""
    from spanmill.api.ensembles import ensemble

    settings = ensemble(models, out, votes=votes).manifest.settings
    click.echo(f"{out}: keeps what {settings['votes']} of {settings['members']} models find")
