"""spanmill compare: rank systems across corpora and test whether they differ."""

import json
import textwrap
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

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
@click.option("--json", "as_json", is_flag=True, help="Print every result as JSON.")
def command(table: Path, alpha: float, missing: Literal["keep", "zero"], as_json: bool) -> None:
    """Test whether systems differ across corpora.

    TABLE is a CSV or Excel file with a row for each corpus and a column for each system. Higher is better.
    """
    from spanmill.stats import compare

    comparison = compare(table, alpha=alpha, missing=missing)
    click.echo(_as_json(comparison) if as_json else _as_text(comparison))


def _as_json(comparison: "Comparison") -> str:
    fields = asdict(comparison)
    # Scripts can read friedman.p from every answer.
    fields["friedman"] = fields["friedman"] or dict.fromkeys(["statistic", "p", "method", "chi_square_p"])
    return json.dumps(fields, indent=2, ensure_ascii=False)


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
