import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from spanmill.cli import options
from spanmill.cli.output import fields_of, print_json, print_lines

if TYPE_CHECKING:
    from spanmill.stats import Comparison


@click.command("compare")
@click.argument("table", type=click.Path(path_type=Path))
@click.option("--alpha", default=0.05, show_default=True, help="Significance level.")
@click.option(
    "--missing",
    type=click.Choice(["keep", "zero"]),
    default="keep",
    show_default=True,
    help="Rank the largest part of the table that has no gaps, or count missing runs as zero.",
)
@options.as_json
def command(table: Path, alpha: float, missing: Literal["keep", "zero"], as_json: bool) -> None:
    """Test whether systems differ across corpora.

    TABLE is a CSV or Excel file with a row for each corpus and a column for each system. Higher is better.
    """
    from spanmill.stats import compare

    comparison = compare(table, alpha=alpha, missing=missing)
    if as_json:
        # Scripts can read friedman.p from every answer.
        friedman = comparison.friedman or dict.fromkeys(["statistic", "p", "method", "chi_square_p"])
        print_json(fields_of(comparison) | {"friedman": friedman})
    else:
        print_lines(*_as_text(comparison).split("\n"))


def _as_text(comparison: "Comparison") -> str:
    from spanmill.stats.words import findings

    width = max(map(len, ["System", *comparison.mean_ranks]))
    ranks = [f"{'System':{width}}  Mean rank  Wins"]
    ranks += [
        f"{s:{width}}  {rank:9.2f}  {comparison.wins[s]:4}" for s, rank in comparison.mean_ranks.items()
    ]
    sentences = [textwrap.fill(sentence, 100) for sentence in findings(comparison) + comparison.notes]
    parts = [
        ranks,
        sentences,
        _ahead("Nemenyi", comparison.separated_by_nemenyi, comparison),
        _ahead("Wilcoxon-Holm", comparison.separated_by_wilcoxon, comparison),
    ]
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def _ahead(test: str, pairs: list[tuple[str, str]], comparison: "Comparison") -> list[str]:
    behind = {s: [worse for better, worse in pairs if better == s] for s in comparison.mean_ranks}
    lines = [f"  {system} > {', '.join(others)}" for system, others in behind.items() if others]
    return [f"Separated by {test}:", *lines] if lines else []
