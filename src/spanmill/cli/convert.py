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
@click.option("--unlabelled", is_flag=True, help="Leave the mentions out, for another tool to tag.")
@options.split
@options.tag_column
def command(
    data: str,
    form: str | None,
    scheme: str,
    out: Path | None,
    unlabelled: bool,
    split: str | None,
    tag_column: int | str | None,
) -> None:
    """Convert labelled DATA: a corpus, a file or a folder."""
    from spanmill.api.reading import choose_split, read_corpus
    from spanmill.tables import write_table

    form = form or {".conll": "conll", ".parquet": "parquet"}.get(out.suffix if out else "", "jsonl")
    corpus = read_corpus(data, tag_column=tag_column)
    corpus = {split: choose_split(corpus, split, data)} if split else corpus
    corpus = {name: part.unlabelled() for name, part in corpus.items()} if unlabelled else corpus
    if out is None and (form == "parquet" or (form == "conll" and len(corpus) > 1)):
        raise click.UsageError(f"this needs --out{'' if form == 'parquet' else ' or --split'}.")
    targets = _targets(Path(data), list(corpus), form, out) if out else {}
    for name, examples in corpus.items():
        if form == "parquet":
            write_table(examples.table, targets[name].resolve())
        else:
            mark = name if len(corpus) > 1 and not out else None
            options.write_result(_lines(examples, form, scheme, mark), targets.get(name))


def _targets(data: Path, splits: list[str], form: str, out: Path) -> dict[str, Path]:
    """Only a file that the user named may be replaced, and never the input."""
    is_folder = len(splits) > 1 or out.is_dir()
    targets = {
        s: out / f"{data.stem if data.is_file() and len(splits) == 1 else s}.{form}" if is_folder else out
        for s in splits
    }
    for target in targets.values():
        if target.resolve().is_relative_to(data.resolve()) and data.exists():
            raise click.UsageError(f"{target} would be part of the input. Choose another --out.")
        if is_folder and target.exists():
            raise click.UsageError(f"{target} is already there. Remove it, or choose another --out.")
    return targets


def _lines(examples: "Examples", form: str, scheme: str, split: str | None) -> "Iterator[bytes]":
    from spanmill.formats.writing import column_lines, json_lines, lost_in_columns

    if form == "conll" and (lost := lost_in_columns(examples, scheme)):
        click.echo(
            f"{scheme} tags cannot hold {lost:,} nested or touching mentions; jsonl keeps them.", err=True
        )
    return map(str.encode, column_lines(examples, scheme) if form == "conll" else json_lines(examples, split))
