from typing import Any

import click

from spanmill.cli import options
from spanmill.cli.output import print_json, print_table
from spanmill.scoring.records import Nesting, Scores, Tally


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

    print_scores(score(gold, predicted, **choices), as_json)


def print_scores(scores: Scores, as_json: bool) -> None:
    if as_json:
        print_json(scores)
        return
    rates = {**{f"  {k}": v for k, v in scores.types.items()}, "micro": scores.micro, "macro": scores.macro}
    rows: list[list[object]] = [
        [f"exact ({scores.mode})", "precision", "recall", "F1", "gold", f"F{scores.beta:g}"]
    ]
    for name, r in [*rates.items(), *_by_depth(scores.nesting), ("relaxed (MUC)", scores.relaxed.muc)]:
        gold = r.gold if isinstance(r, Tally) and r is not scores.relaxed.muc else ""
        rows.append([name, r.precision, r.recall, r.f1, gold, r.f_beta])
    print_table([row[:-1] for row in rows] if scores.beta == 1 else rows)
    e = scores.errors
    click.echo(
        f"\nerrors: {e.type} type, {e.boundary} boundary, {e.type_and_boundary} both, "
        f"{e.missed} missed, {e.spurious} spurious"
    )
    if (n := scores.nesting) and n.inner.gold:
        click.echo(
            f"inner mentions: {n.inner.correct:,} of {n.inner.gold:,} found, "
            f"{n.found_with_holder:,} together with a mention that holds them"
        )


def _by_depth(nesting: Nesting | None) -> list[tuple[str, Tally]]:
    if not nesting:
        return []
    _, *inner = nesting.depths.items()
    deeper = [(f"  depth {name}", t) for name, t in inner if t.gold or t.predicted]
    return [("outermost", nesting.outermost), ("inner", nesting.inner), *(deeper if len(deeper) > 1 else [])]
