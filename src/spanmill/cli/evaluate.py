from typing import Any

import click

from spanmill.cli import options
from spanmill.cli.score import print_scores


@click.command("evaluate")
@click.argument("model")
@click.argument("data")
@options.split
@click.option("--predictions", metavar="FILE.parquet", help="Also save the predictions.")
@options.labels
@options.beta
@options.importing
@options.as_json
def command(model: str, data: str, as_json: bool, **choices: Any) -> None:
    """Tag and score a file, or the test split of a corpus or folder."""
    from spanmill.api.evaluating import evaluate

    print_scores(evaluate(model, data, **choices), as_json)
