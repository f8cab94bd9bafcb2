"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

_Decorator = Callable[[Callable[..., None]], Callable[..., None]]
_COUNT, _POSITIVE = click.IntRange(1), click.FloatRange(0, min_open=True)


def _column(ctx: click.Context, parameter: click.Parameter, value: str | None) -> int | str | None:
    return int(value) if value and value.removeprefix("-").isdecimal() else value


def _pairs(ctx: click.Context, parameter: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if wrong := [pair for pair in pairs if "=" not in pair]:
        raise click.BadParameter(f"expected {parameter.metavar}, got {wrong[0]!r}.")
    return dict(pair.split("=", 1) for pair in pairs)


def _settings(ctx: click.Context, parameter: click.Parameter, pairs: tuple[str, ...]) -> dict[str, Any]:
    return {key: _value(text) for key, text in _pairs(ctx, parameter, pairs).items()}


def _value(text: str) -> Any:
    """Lists, maps and null are YAML. Other text gets its type from its setting."""
    from ruamel.yaml import YAML, YAMLError

    try:
        return YAML(typ="safe").load(text) if text == "null" or text.startswith(("[", "{")) else text
    except YAMLError:
        raise click.BadParameter(
            f"{text!r} is not a list such as [a, b] or a map such as {{a: b}}."
        ) from None


settings = click.option(
    "--set", "settings", multiple=True, callback=_settings, metavar="KEY=VALUE", help="Change a setting."
)
labels = click.option(
    "--map",
    "labels",
    multiple=True,
    callback=_pairs,
    metavar="TYPE=NEW",
    help="Rename a type; O drops it. Repeat.",
)
seed = click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=1, show_default=True)
threads = click.option("--threads", type=_COUNT, help="[default: all cores]")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
split = click.option(
    "--split", type=click.Choice(["train", "validation", "test"]), help="Use only this split."
)
beta = click.option("--beta", type=_POSITIVE, default=1.0, help="Also give F-beta.")
words = click.option("--words", type=_COUNT, default=300_000, show_default=True, help="Of the documents.")
archive_folder = click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
MODEL_HELP = "A model's folder, a Hub id, an installed spaCy pipeline or a file of rules."
model = click.option("--model", required=True, help=MODEL_HELP)


def _together(*options: _Decorator) -> _Decorator:
    def add_all(command: Callable[..., None]) -> Callable[..., None]:
        for option in reversed(options):
            command = option(command)
        return command

    return add_all


def given(values: dict[str, Any]) -> dict[str, Any]:
    """Without the options that were left out, so that the library's defaults apply."""
    return {name: value for name, value in values.items() if value is not None}


# Fields of `ReadOptions`.
importing = _together(
    click.option(
        "--tag-column", callback=_column, help="The key, or the column counted from 1, that holds the tags."
    ),
    click.option(
        "--offsets",
        type=click.Choice(["code-points", "utf-16", "crlf", "utf-16-crlf"]),
        help="What spans' offsets count. [default: worked out]",
    ),
    click.option("--assume-complete", is_flag=True, help="Keep records that may be partly labelled."),
)

# Keywords of `spanmill.tag`.
rules = _together(
    click.option(
        "--rules", metavar="FILE", help="Rules to apply over the model. They may also be the --model."
    ),
    click.option(
        "--rules-mode",
        type=click.Choice(["override", "extend"]),
        help="Where both find something, the rules win, or else the model. [default: override]",
    ),
)
tagging = _together(
    click.option("--exact", is_flag=True, help="Run the model in full precision."),
    click.option("--workers", type=_COUNT, help="[default: one for each GPU, or else each core]"),
    click.option("--prune", is_flag=True, help="Drop the rows of files that have vanished from under PATH."),
    click.option("--shard-size", type=_COUNT, help="The most documents in a shard. [default: 10000]"),
    click.option("--relative-to", metavar="DIR", help="Name sources from here, not by their absolute path."),
)


def tagging_choices(values: dict[str, Any]) -> dict[str, Any]:
    """Those of `rules`, `tagging` and `reading` that were given."""
    if values["rules_mode"] and values["rules"] is None:
        raise click.UsageError("--rules-mode goes with --rules.")
    return given(values)


# Fields of `Reading`.
reading = _together(
    click.option("--text-column", help="The column that holds a table's text. [default: text]"),
    click.option("--id-column", help="The column that names a table's rows."),
    click.option("--max-megabytes", type=_COUNT, help="Of one document. [default: 1000]"),
    click.option("--max-depth", type=_COUNT, help="Of nested archives. [default: 16]"),
    click.option("--max-expansion", type=_COUNT, help="Of a compressed file. [default: 500]"),
    click.option("--timeout", type=_POSITIVE, help="Seconds to extract a document. [default: 120]"),
)
