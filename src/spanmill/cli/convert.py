from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from spanmill.cli import options
from spanmill.cli.output import write_result
from spanmill.escaping import visible
from spanmill.files import atomic

if TYPE_CHECKING:
    from spanmill.formats.writing import Writer
    from spanmill.tables import Examples

FORMS = ["jsonl", "conll", "conllu", "docbin", "brat", "label-studio", "parquet"]
_SUFFIXES = {".conll": "conll", ".conllu": "conllu", ".spacy": "docbin", ".parquet": "parquet"}


@click.command("convert")
@click.argument("data")
@click.option("--to", "form", type=click.Choice(FORMS), help="[default: by --out, else jsonl]")
@click.option(
    "--scheme",
    default="BIO",
    show_default=True,
    help="For conll and conllu: IO, IOB1, IOE, IOBES, BILOU, BMEWO, IE, BIES.",
)
@click.option(
    "--out", type=click.Path(path_type=Path), help="A file, or a folder for brat or several splits."
)
@click.option(
    "--ledger",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Write every repair, rejection and record left out to this JSON Lines file.",
)
@click.option("--unlabelled", is_flag=True, help="Leave the mentions out, for another tool to tag.")
@options.split
@options.importing
def command(
    data: str,
    form: str | None,
    scheme: str,
    out: Path | None,
    ledger: Path | None,
    unlabelled: bool,
    split: str | None,
    **reading: Any,
) -> None:
    """Convert labelled DATA: a corpus, a file or a folder."""
    from spanmill.api.reading import choose_split, resolve
    from spanmill.corpora.made import is_made
    from spanmill.formats.options import ReadOptions
    from spanmill.formats.writing import WRITERS, losses
    from spanmill.tables import ledger_of

    form = form or _SUFFIXES.get(out.suffix.lower() if out else "", "jsonl")
    writer = WRITERS[form]
    how = ReadOptions(whole_records=not writer.of_tags, mark_partial=writer.holds_partial, **reading)
    whole = resolve(data, how)[0]
    corpus = {split: choose_split(whole, split, data)} if split else whole
    if out is None and (writer.save or (form != "jsonl" and len(corpus) > 1)):
        raise click.UsageError(f"this needs --out{'' if writer.save else ' or --split'}.")
    targets = _targets(Path(data), list(corpus), writer.suffix, out) if out else {}
    if ledger:
        _refuse_input(ledger, Path(data), *targets.values())
        write_result(ledger_of(whole).json_lines(), ledger)
    for name, examples in corpus.items():
        examples = examples.unlabelled() if unlabelled else examples
        for loss in losses(examples, form, scheme):
            click.echo(visible(loss), err=True)
        if not writer.marks_made_rows and (made := is_made(examples).sum()):
            click.echo(
                f"{form} cannot mark the {made:,} rows that a recipe made. Keep them out of any test.",
                err=True,
            )
        _write(examples, writer, scheme, name if len(corpus) > 1 and not out else None, targets.get(name))


def _write(examples: "Examples", writer: "Writer", scheme: str, split: str | None, out: Path | None) -> None:
    if writer.lines:
        write_result(map(str.encode, writer.lines(examples, scheme, split)), out)
    elif writer.save and out:
        with atomic(out.resolve()) as scratch:
            writer.save(examples, scratch)


def _targets(data: Path, splits: list[str], suffix: str, out: Path) -> dict[str, Path]:
    """Only a file that the user named may be replaced, and never the input."""
    is_folder = len(splits) > 1 or (out.is_dir() and bool(suffix))
    stems = [data.stem] if data.is_file() and len(splits) == 1 else splits
    targets = {split: out / f"{stem}{suffix}" if is_folder else out for split, stem in zip(splits, stems)}
    for target in targets.values():
        _refuse_input(target, data)
        is_empty = not suffix and target.is_dir() and not any(target.iterdir())
        if (is_folder or not suffix) and target.exists() and not is_empty:
            raise click.UsageError(f"{target} is already there. Remove it, or choose another --out.")
    return targets


def _refuse_input(target: Path, data: Path, *outputs: Path) -> None:
    from spanmill.formats.companions import files_needed

    if any(target.resolve().is_relative_to(path.resolve()) for path in (*files_needed(data), *outputs)):
        whole = "the input or output" if outputs else "the input"
        raise click.UsageError(f"{target} would be part of {whole}. Choose another.")
