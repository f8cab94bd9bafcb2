from pathlib import Path
from typing import Any

import click

from spanmill.cli import options
from spanmill.cli.output import print_lines
from spanmill.runs import best_trial


@click.command("train")
@click.argument("data", required=False)
@click.option("--tagger", required=True, help="A name from `spanmill list taggers`.")
@click.option("--out", required=True, type=click.Path(path_type=Path), help="The model's folder.")
@options.settings
@click.option("--unlabelled", multiple=True, metavar="PATH", help="Documents, as for `tag`. Repeat.")
@options.words
@click.option("--text-column", help="Of documents that are tables. [default: text]")
@click.option("--validation/--no-validation", default=True, help="Hold sentences out, or train on them too.")
@options.seed
@options.threads
@options.importing
def command(data: str | None, tagger: str, out: Path, **choices: Any) -> None:
    """Train a tagger on labelled DATA: a corpus, a file or a folder.

    A tagger that needs no labels can do without DATA. Its documents go to --unlabelled.
    """
    from spanmill.api.training import train
    from spanmill.corpora.made import table_beside

    manifest = train(data, tagger, out, **choices).manifest
    if manifest.recipe:
        print_lines(f"{table_beside(out.resolve())}: the rows that its recipe made")
    if manifest.validation_f1 is None:
        state = "ready-made" if manifest.label_map is not None else "not validated"
        print_lines(f"{out}: {state}, for the types {', '.join(manifest.labels)}")
        return
    chosen = f", with {best_trial(manifest.search)}" if manifest.search else ""
    print_lines(f"{out}: validation micro-F1 {manifest.validation_f1:.2f}{chosen}")
