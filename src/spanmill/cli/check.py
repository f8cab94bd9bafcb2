from typing import TYPE_CHECKING, Any

import click

from spanmill.cli import options
from spanmill.cli.output import print_json, print_lines, print_table

if TYPE_CHECKING:
    from spanmill.api.checking import Checked
    from spanmill.quality.findings import Finding

_HEADINGS = {
    "rare_types": "Rare types",
    "disagreements": "Annotators or copies that disagree",
    "two_types": "One string under several types",
    "missed_mentions": "Likely missed mentions",
    "near_duplicates": "Near-duplicates across splits",
    "disputed_labels": "Labels that a cross-validated model disputes",
}
_PLACES_SHOWN = 3


@click.command("check")
@click.argument("data")
@click.option("--tagger", default="crf", show_default=True, help="The model that disputes labels, or none.")
@click.option("--show", type=click.IntRange(0), default=5, show_default=True, help="Findings of each kind.")
@options.importing
@options.as_json
def command(data: str, tagger: str, show: int, as_json: bool, **reading: Any) -> None:
    """Validate DATA, and find labels that will hurt training."""
    from spanmill.api.checking import check

    checked = check(data, tagger=None if tagger == "none" else tagger, **reading)
    if as_json:
        print_json(checked)
        return
    print_table(_counts(checked))
    lines = [
        f"{name} has no {', '.join(s.missing_types)}" for name, s in checked.splits.items() if s.missing_types
    ]
    lines += [
        f"annotators {' and '.join(a.annotators)} agree at {a.f1:.1f} F1, on {a.sentences:,} sentences"
        for a in checked.agreement
    ]
    for kind, findings in checked.findings.items():
        lines += ["", f"{_HEADINGS[kind]}: {len(findings):,}"]
        lines += [line for finding in findings[:show] for line in _lines(finding)]
    hidden = any(len(findings) > show for findings in checked.findings.values())
    more = " --show N or --json lists more findings." if hidden else ""
    print_lines(*lines, "", f"{data} passed validation.{more}")


def _counts(checked: "Checked") -> list[list[object]]:
    names = ["sentences", "tokens", "documents", "entities", "nested", "duplicates", "also_in_train"]
    rows: list[list[object]] = [["split", *(name.replace("_", " ") for name in names)]]
    for split, statistics in checked.splits.items():
        counts = vars(statistics) | {"entities": sum(statistics.entities.values())}
        rows.append([split, *map(counts.get, names)])
    return rows


def _lines(finding: "Finding") -> list[str]:
    places = [f"      {place}  {place.context}" for place in finding.places[:_PLACES_SHOWN]]
    if more := len(finding.places) - len(places):
        places.append(f"      and {more:,} more")
    return [f"  {finding.message}", *places]
