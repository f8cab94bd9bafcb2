from pathlib import Path
from typing import Literal

import click

from spanmill.cli import options
from spanmill.cli.output import write_result

_FORMS = {"": "jsonl", ".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv"}


@click.command("export")
@options.archive_folder
@click.option(
    "--to", "form", type=click.Choice(["jsonl", "csv", "hub"]), help="[default: by --out, else jsonl]"
)
@click.option(
    "--out", type=click.Path(path_type=Path), help="A file, or a folder for hub.  [default: standard output]"
)
@click.option("--table", type=click.Choice(["entities", "documents"]), default="entities", show_default=True)
def command(
    folder: Path, form: str | None, out: Path | None, table: Literal["entities", "documents"]
) -> None:
    """Export tagged output as JSON Lines or CSV, or a model in the Hub's layout."""
    if form == "hub":
        from spanmill.api.exporting import export_model

        if not out:
            raise click.UsageError("name the new folder with --out.")
        export_model(folder, out)
        click.echo(f"{out}: README.md there shows how to load it.")
        return

    from spanmill.archive.views.export import csv_lines, json_lines
    from spanmill.archive.views.shards import check_target

    if out:
        check_target(out, folder)
    form = form or _FORMS.get(out.suffix.lower() if out else "")
    if not form:
        raise click.UsageError(f"{out}: end the name in .jsonl or .csv, or say which with --to.")
    write_result((csv_lines if form == "csv" else json_lines)(folder, table), out)
