import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from spanmill.cli import options

if TYPE_CHECKING:
    from collections.abc import Iterator

    from spanmill.tables import Examples


@click.command("convert")
@click.argument("data")
@click.option(
    "--to", "form", type=click.Choice(["jsonl", "conll", "parquet"]), help="[default: by --out, else jsonl]"
)
@click.option(
    "--scheme",
    default="BIO",
    show_default=True,
    help="For conll: IO, IOB1, IOE, IOBES, BILOU, BMEWO, IE, BIES.",
)
@click.option("--out", type=click.Path(path_type=Path), help="A file, or a folder for several splits.")
@options.split
@options.tag_column
def command(
    data: str,
    form: str | None,
    scheme: str,
    out: Path | None,
    split: str | None,
    tag_column: int | str | None,
) -> None:
    """Convert labelled DATA: a corpus, a file or a folder."""
    from spanmill.api.reading import choose_split, read_corpus
    from spanmill.files import atomic
    from spanmill.tables import write_table

    form = form or {".conll": "conll", ".parquet": "parquet"}.get(out.suffix if out else "", "jsonl")
    corpus = read_corpus(data, tag_column=tag_column)
    corpus = {split: choose_split(corpus, split, data)} if split else corpus
    if out is None and (form == "parquet" or (form == "conll" and len(corpus) > 1)):
        raise click.UsageError(f"this needs --out{'' if form == 'parquet' else ' or --split'}.")
    for name, examples in corpus.items():
        for kind, count in examples.repairs.items():
            click.echo(f"{data}: repaired {kind}: {count:,}", err=True)
        if out is None:
            sys.stdout.buffer.writelines(_lines(examples, form, scheme, name if len(corpus) > 1 else None))
            continue
        target = out / f"{name}.{form}" if len(corpus) > 1 or out.is_dir() else out
        if target.exists() and Path(data).resolve() in (target.resolve(), *target.resolve().parents):
            raise click.UsageError(f"{target} is part of the input. Choose another --out.")
        if form == "parquet":
            write_table(examples.table, target)
        else:
            with atomic(target) as scratch, scratch.open("wb") as file:
                file.writelines(_lines(examples, form, scheme, None))


def _lines(examples: "Examples", form: str, scheme: str, split: str | None) -> "Iterator[bytes]":
    from spanmill.formats.writing import column_lines, json_lines, lost_in_columns

    if form == "conll" and (lost := lost_in_columns(examples, scheme)):
        click.echo(
            f"{scheme} tags cannot hold {lost:,} nested or touching mentions; jsonl keeps them.", err=True
        )
    return map(str.encode, column_lines(examples, scheme) if form == "conll" else json_lines(examples, split))
