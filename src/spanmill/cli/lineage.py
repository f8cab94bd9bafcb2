import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from spanmill.cli import options
from spanmill.cli.output import counted, fields_of, print_json, print_table
from spanmill.escaping import visible, visible_lines

if TYPE_CHECKING:
    from spanmill.lineage.folders import Moves
    from spanmill.lineage.replaying import Replay
    from spanmill.lineage.verifying import Verification

_PATH = click.Path(path_type=Path)
_MISSING_SHOWN, _MARGIN = 20, 13
moved = click.option(
    "--moved",
    "moves",
    multiple=True,
    type=(_PATH, click.Path(path_type=Path, exists=True)),
    metavar="OLD NEW",
    help="What was in OLD is in NEW.",
)


@click.group("lineage")
def command() -> None:
    """Trace entities, models and scores to their sources, and check that nothing has changed."""


@command.command()
@click.argument("target", metavar="ENTITY_ID | CORPUS/TAGGER | MODEL")
@click.argument("folder", metavar="[DIR]", required=False, type=_PATH)
@moved
@options.as_json
def explain(target: str, folder: Path | None, moves: "Moves", as_json: bool) -> None:
    """Trace an entity in tagged documents, a cell in a report, or a model's folder."""
    from spanmill.lineage import explaining, wording
    from spanmill.lineage.folders import Folder

    explained = (
        explaining.explain(target, Folder(folder, moves)) if folder else explaining.explain_model(target)
    )
    if as_json:
        print_json(explained)
        return
    for name, text in wording.lines(explained):
        many_lines = name in ("prompt", "reply")
        shown = visible_lines(text).replace("\n", "\n" + " " * _MARGIN) if many_lines else visible(text)
        click.echo(f"{visible(name):<{_MARGIN}}{shown}")


@command.command()
@options.archive_folder
@click.option("--replay", "document", metavar="ENTITY_ID | SOURCE", help="Also tag this document again.")
@moved
@options.as_json
def verify(folder: Path, document: str | None, moves: "Moves", as_json: bool) -> None:
    """Hash every link again. Exits with 1 if one has changed."""
    from spanmill.lineage import verifying
    from spanmill.lineage.folders import Folder

    checked, replayed = verifying.verify(folder, moves), None
    if not as_json:
        _print_verification(checked)
    if document:
        from spanmill.lineage.replaying import replay

        replayed = replay(document, Folder(folder, moves))
    ok = checked.ok and (not replayed or replayed.ok)
    if as_json:
        print_json(fields_of(checked) | {"ok": ok, "replay": replayed})
    elif replayed:
        _print_replay(replayed)
    sys.exit(0 if ok else 1)


@command.command()
@click.argument("what", metavar="CORPUS | MODEL | DOCUMENT")
@click.argument("folders", metavar="[DIR]...", nargs=-1, type=_PATH)
@options.as_json
def uses(what: str, folders: tuple[Path, ...], as_json: bool) -> None:
    """List the models, reports and archives under DIR that came from a name, a path or a digest."""
    from spanmill.lineage.uses import uses

    found = uses(what, list(folders) or [Path()])
    if as_json:
        print_json(found)
    elif found:
        print_table([[use.kind, use.folder, use.digest[:16]] for use in found], text_columns=3)
    else:
        click.echo("Nothing here came from it.", err=True)


@command.command()
@options.archive_folder
@click.option("--out", required=True, type=_PATH, help="The bundle's folder.")
@moved
def export(folder: Path, out: Path, moves: "Moves") -> None:
    """Write the graph, the runs and a verification as an offline page, and as JSON."""
    from spanmill.lineage import bundle

    if not bundle.export(folder, out, moves).ok:
        click.echo("Verification has failed. The page says where.", err=True)
    click.echo(visible(str(out / bundle.PAGE)))


@command.command()
@options.archive_folder
@click.option("--to", required=True, metavar="FILE | URL", help="A file to append to, or an endpoint.")
@moved
def emit(folder: Path, to: str, moves: "Moves") -> None:
    """Send the recorded runs as OpenLineage events."""
    from spanmill.lineage import events

    click.echo(counted(events.emit(folder, to, moves), "event"))


def _print_verification(checked: "Verification") -> None:
    rows = [[kind, *counts.values()] for kind, counts in checked.counts.items()]
    print_table([["files", "verified", "missing", "changed"], *rows])
    for link in [*checked.missing[:_MISSING_SHOWN], *checked.changed]:
        click.echo(visible(f"{link.status} {link.kind}: {link.path}{f' ({link.note})' if link.note else ''}"))
    if len(checked.missing) > _MISSING_SHOWN:
        click.echo("--json lists all that is missing.")
    cause = "files have changed" if checked.changed else "an output's own files are missing"
    click.echo(
        f"root {checked.root}" if checked.ok else f"failed: {cause}. Restore them, or make the output again."
    )


def _print_replay(replayed: "Replay") -> None:
    text = {True: "the same text", False: "another text", None: "the stored text, for want of the source"}
    counts = (
        f"{replayed.same:,} entities as stored, {len(replayed.lost):,} lost, {len(replayed.gained):,} gained"
    )
    click.echo(visible(f"replay of {replayed.source}: {text[replayed.same_text]}; {counts}"))
    for word, mentions in (("lost", replayed.lost), ("gained", replayed.gained)):
        for start, end, label in mentions:
            click.echo(visible(f"  {word} {label} at {start} to {end}"))
