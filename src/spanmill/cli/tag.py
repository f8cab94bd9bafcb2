import click

from spanmill.cli import options


@click.command("tag")
@click.option("--model", required=True, help="A model's folder.")
@click.option("--text", required=True, help="The text to tag.")
@options.as_json
def command(model: str, text: str, as_json: bool) -> None:
    """Print the entities of one text."""
    from spanmill.model import load

    entities = load(model).tag(text)
    if as_json:
        options.print_json(entities)
    else:
        rows = [[e.text, e.label, e.start, e.end, "" if e.score is None else e.score] for e in entities]
        options.print_table([["text", "label", "start", "end", "score"], *rows], text_columns=2)
