import click

from spanmill.cli import options
from spanmill.cli.output import print_json, print_lines, print_table


@click.command("list")
@click.argument("what", type=click.Choice(["corpora", "taggers"]))
@options.as_json
def command(what: str, as_json: bool) -> None:
    """List corpora or taggers, and what is missing to run each."""
    rows = _corpora() if what == "corpora" else _taggers()
    if as_json:
        print_json(rows)
        return
    print_table([[value for key, value in row.items() if key != "missing"] for row in rows], text_columns=3)
    for row in rows:
        if row["missing"]:
            print_lines("", *f"{row['name']}: {row['missing']}".splitlines())


def _corpora() -> list[dict[str, str | None]]:
    from spanmill.corpora.sources import known_sources
    from spanmill.scaffold import current_workspace

    return [
        {"name": name, "title": s.about("title"), "licence": s.about("licence"), "missing": s.obstacle()}
        for name, s in known_sources(current_workspace().params.corpora).items()
    ]


def _taggers() -> list[dict[str, str | None]]:
    from spanmill.scaffold import current_workspace

    params = current_workspace().params
    return [
        {
            "name": spec.name,
            "family": spec.family,
            "description": str(spec),
            "missing": spec.obstacle(),
        }
        for spec in map(params.tagger, params.taggers)
    ]
