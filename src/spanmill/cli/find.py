from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from spanmill.cli import options
from spanmill.cli.output import counted, fields_of, print_json, print_table

if TYPE_CHECKING:
    from spanmill.archive.views.search import Found

TABLE_ROWS = 50


@click.command("find")
@click.argument("name")
@options.archive_folder
@click.option("--label", multiple=True, help="Only entities with this label. May be repeated.")
@click.option("--min-score", type=float, help="Only entities with at least this score, from 0 to 1.")
@click.option("--exact", is_flag=True, help="NAME must be the entity's whole text.")
@click.option(
    "--limit", type=click.IntRange(0), help=f"Rows to print; 0 is all.  [default: {TABLE_ROWS}; JSON: all]"
)
@click.option("--mentions", is_flag=True, help="List each mention, with its id and offsets.")
@options.as_json
def command(
    name: str,
    folder: Path,
    label: tuple[str, ...],
    min_score: float | None,
    exact: bool,
    limit: int | None,
    mentions: bool,
    as_json: bool,
) -> None:
    """Count the mentions of NAME in tagged documents.

    NAME is literal text. It matches whole words of an entity, in any case.
    """
    from spanmill.archive.views.search import find

    if limit is None and not as_json:
        limit = TABLE_ROWS
    found = find(name, folder, label=label, min_score=min_score, exact=exact, limit=limit, mentions=mentions)
    if as_json:
        result = fields_of(found)
        del result["documents" if mentions else "mentions"]
        print_json(result, indent=None)
        return
    if found.total_mentions:
        (_print_mentions if mentions else _print_documents)(found)
        click.echo()
    click.echo(f"{counted(found.total_mentions, 'mention')} in {counted(found.total_documents, 'document')}")
    if limit and limit < (found.total_mentions if mentions else found.total_documents):
        click.echo(f"The table stops after {counted(limit, 'row')}; --limit 0 prints all.", err=True)


def _print_documents(found: "Found") -> None:
    rows = [
        [d.source, _some(d.texts, 3), _some(d.labels, 3), _some(d.pages, 6), d.mentions]
        for d in found.documents
    ]
    print_table([["source", "text", "label", "pages", "mentions"], *rows], text_columns=4)


def _print_mentions(found: "Found") -> None:
    header = ["entity_id", "source", "text", "label", "page", "start", "end", "score"]
    rows: list[list[object]] = [
        [
            *(m.entity_id, m.source, " ".join(m.text.split()), m.label),
            *(str(m.page or ""), str(m.start), str(m.end), "" if m.score is None else m.score),
        ]
        for m in found.mentions
    ]
    print_table([header, *rows], text_columns=4)


def _some(values: list[Any], most: int) -> str:
    rest = f" (+{len(values) - most:,})" if len(values) > most else ""
    return ", ".join(map(str, values[:most])) + rest
