import os
import sys
from pathlib import Path

import click

from spanmill.cli import options
from spanmill.cli.output import write_result
from spanmill.errors import SpanmillError


@click.command("show")
@click.argument("source")
@options.archive_folder
@click.option(
    "--html",
    "page",
    is_flag=False,
    flag_value="-",
    metavar="[FILE]",
    help="Write a self-contained page to FILE, or else to standard output.",
)
def command(source: str, folder: Path, page: str | None) -> None:
    """Show one tagged document with its entities highlighted.

    SOURCE is a stored source, a path, a doc_id, or the end of one source.
    """
    from spanmill.archive.items import MEMBER
    from spanmill.archive.views import display
    from spanmill.archive.views.document import load_document
    from spanmill.archive.views.shards import check_target
    from spanmill.escaping import visible

    document = load_document(source, folder)
    out = None if page in (None, "-") else Path(str(page))
    if out:
        check_target(out, folder)
        if out.resolve() == Path(document.source.partition(MEMBER)[0]).resolve():
            raise SpanmillError(visible(f"{out}: this is the document itself. Give --html another file."))
    if page is None:
        pieces = display.terminal(document, colour=sys.stdout.isatty() and not os.environ.get("NO_COLOR"))
    else:
        pieces = display.html(document)
        if document.status != "tagged":
            click.echo(visible(f"{document.source}: {document.outcome()}"), err=True)
    write_result(map(str.encode, pieces), out)
