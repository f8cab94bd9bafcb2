from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from spanmill.cli import options
from spanmill.cli.output import counted, print_json, print_table

if TYPE_CHECKING:
    from spanmill.archive.estimate import Estimate
    from spanmill.archive.summary import Summary
    from spanmill.models.model import Model

_CAUSES_SHOWN = 10


@click.command("tag")
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--model", help=options.MODEL_HELP)
@click.option(
    "--labels", multiple=True, help='In place of a model, types to find, as in "drug: a medicine, disease".'
)
@options.settings
@click.option("--out", type=click.Path(path_type=Path), help="The folder for the Parquet tables.")
@options.rules
@click.option("--text", help="Print the entities of this text instead.")
@click.option("--estimate", is_flag=True, help="Tag a sample, and project hours and disk space.")
@options.tagging
@options.reading
@options.as_json
def command(
    paths: tuple[str, ...],
    model: str | None,
    labels: tuple[str, ...],
    settings: dict[str, Any],
    out: Path | None,
    text: str | None,
    estimate: bool,
    as_json: bool,
    **rest: Any,
) -> None:
    """Tag files, folders, archives and URLs. Run it again to resume, or to tag what has changed."""
    choices = options.tagging_choices(rest)
    if bool(labels) == (model is not None):
        raise click.UsageError("give either --model or --labels.")
    if settings and not labels:
        raise click.UsageError("--set goes with --labels.")
    chosen = _zero_shot(labels, settings) if model is None else model
    if text is not None:
        if paths or out or estimate:
            raise click.UsageError("--text goes without PATH, --out and --estimate.")
        _tag_text(chosen, text, choices, as_json)
        return
    if not paths or not (out or estimate):
        raise click.UsageError("give PATH and --out, or else --text.")

    from spanmill.api import tagging

    if estimate:
        writing = ("prune", "shard_size", "relative_to")
        projected = tagging.estimate(paths, chosen, **{k: v for k, v in choices.items() if k not in writing})
        (print_json if as_json else _print_estimate)(projected)
    elif out:
        (print_json if as_json else print_summary)(tagging.tag(paths, chosen, out, **choices))


def _zero_shot(labels: tuple[str, ...], settings: dict[str, Any]) -> "Model":
    from spanmill.api.zero_shot import zero_shot
    from spanmill.escaping import visible

    model = zero_shot(labels, settings=settings)
    types = (f"{name}: {text}" if text else name for name, text in model.manifest.settings["types"].items())
    click.echo(visible(f"looking for {'; '.join(types)}"), err=True)
    return model


def _tag_text(model: "Model | str", text: str, choices: dict[str, Any], as_json: bool) -> None:
    from spanmill.archive.extractors.characters import without_surrogates
    from spanmill.machine import usable_cores
    from spanmill.models.backends import exact_backend
    from spanmill.models.model import Model
    from spanmill.models.origin import find_model
    from spanmill.models.overlay import OVERRIDE, open_text_tagger, with_rules

    origin = model.origin if isinstance(model, Model) else find_model(model)
    origin = with_rules(origin, choices.get("rules"), choices.get("rules_mode", OVERRIDE))
    text = without_surrogates(text)
    if origin.layers:
        parts = open_text_tagger(origin, exact_backend(origin), usable_cores())([text])
        entities = [entity for part in parts for entity in part.entities]
    else:
        entities = Model(origin, exact=choices["exact"]).tag(text)
    if as_json:
        print_json(entities)
    else:
        rows = [[e.text, e.label, e.start, e.end, "" if e.score is None else e.score] for e in entities]
        print_table([["text", "label", "start", "end", "score"], *rows], text_columns=2)


def print_summary(s: "Summary") -> None:
    from spanmill.escaping import visible

    click.echo(
        f"found {s.found:,} = tagged {s.tagged:,} + no_text {s.no_text:,} + skipped {s.skipped:,} "
        f"+ failed {s.failed:,}, with {s.entities:,} entities"
    )
    for cause in s.causes[:_CAUSES_SHOWN]:
        others = f" and {cause.documents - 1:,} more" if cause.documents > 1 else ""
        click.echo(visible(f"  {cause.status}: {cause.example}{others}: {cause.reason}"))
    if len(s.causes) > _CAUSES_SHOWN:
        click.echo("  The documents table has the other reasons.")
    speed = f" ({s.words / s.seconds:,.0f} words/s with start-up, {s.backend})" if s.words else ""
    click.echo(
        f"this run: {s.words:,} words in {s.seconds:,.1f} s{speed}; "
        f"{s.unchanged:,} unchanged, {s.copied:,} copied, {s.removed:,} removed"
    )
    if s.kept:
        click.echo(f"Kept from an earlier run, inside what was not read: {counted(s.kept, 'document')}")


def _print_estimate(e: "Estimate") -> None:
    time = f"{e.hours:,.1f} hours" if e.hours >= 1 else f"{max(e.hours * 60, 0.1):.1f} minutes"
    sampled = f"From a sample of {counted(e.sampled_documents, 'document')}, expect:"
    click.echo(f"{counted(e.files, 'file')}, {e.input_bytes / 1e6:,.1f} MB. {sampled}")
    click.echo(f"  {counted(e.documents, 'document')}, {e.words:,} words, {e.entities:,} entities")
    click.echo(f"  {time} with {counted(e.workers, 'worker')} ({e.backend})")
    click.echo(f"  {e.output_bytes / 1e6:,.1f} MB of Parquet")
