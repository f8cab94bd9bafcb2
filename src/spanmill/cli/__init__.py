"""The `spanmill` command. A module has the `command` of its name, and imports the library only when run."""

import errno
import logging
from importlib import import_module
from typing import Any

import click

from spanmill.errors import SpanmillError, unknown_name
from spanmill.escaping import visible_lines

COMMANDS = (
    *("init", "run", "serve", "ui", "publish", "list"),
    *("convert", "check", "choose", "train", "evaluate", "tag", "suggest", "distill", "ensemble"),
    *("find", "show", "export", "lineage", "score", "compare", "stage"),
)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*COMMANDS]  # once that command is imported, `list` here is its module

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            ctx.fail(unknown_name("command", cmd_name, COMMANDS))
        return import_module(f"spanmill.cli.{cmd_name}").command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SpanmillError as error:
            raise click.ClickException(visible_lines(str(error))) from None
        except OSError as error:
            if error.errno == errno.EPIPE:  # click ends quietly when a reader such as `head` has left
                raise
            message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            raise click.ClickException(visible_lines(message)) from None


class _Visible(logging.Formatter):
    """Messages quote users' files, whose text must not steer the terminal."""

    def format(self, record: logging.LogRecord) -> str:
        return visible_lines(super().format(record))


@click.group(cls=Commands)
@click.version_option(package_name="spanmill")
def main() -> None:
    """Train, compare and run named-entity taggers, reproducibly."""
    log, handler = logging.getLogger("spanmill"), logging.StreamHandler()
    handler.setFormatter(_Visible())
    log.handlers, log.propagate = [handler], False
    log.setLevel(logging.INFO)
