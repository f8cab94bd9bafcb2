from pathlib import Path
from typing import Any

import click

from spanmill.cli import options
from spanmill.runs import best_trial


@click.command("train")
@click.argument("data")
@click.option("--tagger", required=True, help="A name from `spanmill list taggers`.")
@click.option("--out", required=True, type=click.Path(path_type=Path), help="The model's folder.")
@options.settings
@options.seed
@options.threads
@options.importing
def command(data: str, tagger: str, out: Path, **choices: Any) -> None:
    """Train a tagger on DATA: a corpus, a file or a folder."""
    from spanmill.api.training import train

    manifest = train(data, tagger, out, **choices).manifest
    if manifest.validation_f1 is None:
        click.echo(f"{out}: ready-made, for the types {', '.join(manifest.labels)}")
        return
    chosen = f", with {best_trial(manifest.search)}" if manifest.search else ""
    click.echo(f"{out}: validation micro-F1 {manifest.validation_f1:.2f}{chosen}")
