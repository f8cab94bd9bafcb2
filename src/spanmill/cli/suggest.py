from pathlib import Path
from typing import Any

import click

from spanmill.cli import options
from spanmill.cli.output import counted, write_result


@click.command("suggest")
@click.argument("model")
@click.argument("documents", nargs=-1, required=True, metavar="DOCS...")
@click.option("-n", type=click.IntRange(1), default=200, show_default=True, help="Sentences to label.")
@click.option("--exclude", multiple=True, metavar="DATA", help="Labelled data or earlier tasks. Repeat.")
@click.option("--out", type=click.Path(path_type=Path), help="A new file. [default: standard output]")
@click.option(
    "--to",
    type=click.Choice(["label-studio", "doccano"]),
    help="[default: doccano if --out ends in .jsonl, else label-studio]",
)
@click.option("--pool", type=click.IntRange(1), help="Sentences for the model to weigh. [default: 20000]")
@options.seed
@options.threads
@options.reading
def command(model: str, documents: tuple[str, ...], threads: int | None, **choices: Any) -> None:
    """Pick the sentences of DOCS that MODEL would learn most from, as tasks for an annotation tool."""
    from spanmill.api.suggesting import suggest, task_lines
    from spanmill.models.model import Model
    from spanmill.models.origin import find_model

    loaded = Model(find_model(model), threads)
    found = suggest(loaded, documents, **options.given(choices))
    if not choices["out"]:
        tasks = task_lines(found, loaded, choices["to"] or "label-studio")
        write_result(map(str.encode, tasks), None)
    sentences, sources = counted(len(found), "sentence"), len({one.source for one in found})
    guesses = counted(sum(len(one.entities) for one in found), "mention")
    click.echo(f"{sentences} from {counted(sources, 'document')}, with {guesses} to check.", err=True)
