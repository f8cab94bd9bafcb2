import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from spanmill.cli import options
from spanmill.cli.output import print_json, print_lines, print_table

if TYPE_CHECKING:
    from spanmill.selection.records import Choice

_SECONDS = {"s": 1, "m": 60, "h": 3600}
_PART = r" *(\d+(?:\.\d+)?) *(sec|min|[smh])"


def _duration(ctx: click.Context, parameter: click.Parameter, value: str) -> float:
    if not re.fullmatch(f"(?:{_PART})+", value.lower()):
        raise click.BadParameter(f"expected a time such as 90s, 15m or 2h, got {value!r}.")
    return sum(float(number) * _SECONDS[unit[0]] for number, unit in re.findall(_PART, value.lower()))


@click.command("choose")
@click.argument("data")
@click.option("--budget", default="15m", show_default=True, callback=_duration, help="For the whole command.")
@click.option(
    "--documents", type=click.IntRange(1), default=1_000_000, show_default=True, help="To be tagged."
)
@click.option("--words-per-document", type=click.IntRange(1), help="[default: as in DATA, or else 500]")
@click.option(
    "--tagger", "taggers", multiple=True, help="Compare this one. Repeat. [default: crf, minilm, ...]"
)
@click.option("--out", type=click.Path(path_type=Path), help="The winner's folder. [default: models/chosen]")
@options.seed
@options.importing
@options.as_json
def command(data: str, out: Path | None, as_json: bool, **choices: Any) -> None:
    """Cross-validate and time taggers on DATA, recommend one, and train it."""
    from spanmill.api.choosing import choose

    try:
        choice = choose(data, out, **choices)
    except KeyboardInterrupt:
        click.echo("\nRun the same command to resume.", err=True)
        raise
    if as_json:
        print_json(choice)
        return
    click.echo(f"{choice.sentences:,} sentences, split by {choice.split_by}. Intervals are 95%.\n")
    print_table(_comparison(choice))
    size = f"{choice.documents:,} documents of {choice.words_per_document:,} words"
    absent = [f"{name} was not compared: {why}" for name, why in choice.not_compared.items()]
    print_lines("", f"Hours are for {size}, on this machine.", *absent, "")
    print_table(_curves(choice))
    took = f"It took {choice.seconds / 60:.1f} minutes, for a budget of {choices['budget'] / 60:.1f}."
    print_lines(
        "", *choice.advice, "", took, f"Trained on all {choice.sentences:,} sentences: {choice.model}"
    )


def _comparison(choice: "Choice") -> list[list[object]]:
    from spanmill.selection.advice import span

    rows: list[list[object]] = [["tagger", "F1 on the folds", "behind the best", "folds", "words/s", "hours"]]
    for c in choice.candidates:
        gap = span(c.behind_best) if c.behind_best else ""
        rows.append([c.tagger, span(c.f1), gap, c.folds, int(float(f"{c.words_per_second:.2g}")), c.hours])
    return rows


def _curves(choice: "Choice") -> list[list[str]]:
    sizes = [f"{point.sentences:,}" for point in choice.curves[choice.tagger]]
    rows = [[tagger, *(f"{point.f1:.1f}" for point in curve)] for tagger, curve in choice.curves.items()]
    return [
        ["F1 on one fold, by sentences", *sizes],
        *(row + [""] * (1 + len(sizes) - len(row)) for row in rows),
    ]
