from pathlib import Path
from typing import Any

import click

from spanmill.cli import options


def _settings(ctx: click.Context, parameter: click.Parameter, pairs: tuple[str, ...]) -> dict[str, Any]:
    if wrong := [pair for pair in pairs if "=" not in pair]:
        raise click.BadParameter(f"expected KEY=VALUE, got {wrong[0]!r}.")
    return {key: None if value == "null" else value for key, value in (pair.split("=", 1) for pair in pairs)}


@click.command("train")
@click.argument("data")
@click.option("--tagger", required=True, help="A name from `spanmill list taggers`.")
@click.option("--out", required=True, type=click.Path(path_type=Path), help="The model's folder.")
@click.option(
    "--set", "settings", multiple=True, callback=_settings, metavar="KEY=VALUE", help="Change a setting."
)
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=1, show_default=True)
@click.option("--threads", type=click.IntRange(1), help="[default: all cores]")
@options.tag_column
def command(data: str, tagger: str, out: Path, **choices: Any) -> None:
    """Train a tagger on DATA: a corpus, a file or a folder."""
    from spanmill.api.training import train

    model = train(data, tagger, out, **choices)
    click.echo(f"{out}: validation micro-F1 {model.manifest.validation_f1:.2f}")
