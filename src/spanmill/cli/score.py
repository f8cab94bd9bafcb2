from typing import Any

import click

from spanmill.cli import options


@click.command("score")
@click.argument("gold")
@click.argument("predicted", required=False)
@click.option(
    "--strict",
    is_flag=True,
    help="Discard spans with illegal tags instead of reading them as conlleval does.",
)
@options.beta
@options.importing
@options.as_json
def command(gold: str, predicted: str | None, as_json: bool, **choices: Any) -> None:
    """Score PREDICTED against GOLD, or one file that holds both."""
    from spanmill.api.scoring import score

    options.print_scores(score(gold, predicted, **choices), as_json)
