import click

from spanmill.cli import options


@click.command("check")
@click.argument("data")
@options.tag_column
@options.as_json
def command(data: str, tag_column: int | str | None, as_json: bool) -> None:
    """Validate DATA, and count duplicates, overlap and missing types."""
    from spanmill.api.reading import resolve
    from spanmill.formats.options import ReadOptions
    from spanmill.tables import Examples

    corpus, source = resolve(data, ReadOptions(tag_column=tag_column))

    from spanmill.validation.gate import require_valid
    from spanmill.validation.statistics import corpus_statistics

    require_valid(data, corpus, source.declared if source else None)
    splits, ledger = corpus_statistics(corpus), Examples.concatenate(list(corpus.values())).ledger
    if as_json:
        options.print_json({"splits": splits, **ledger.totals()})
        return
    heading = [
        "split",
        "sentences",
        "tokens",
        "documents",
        "entities",
        "nested",
        "duplicates",
        "also in train",
    ]
    rows = [
        [
            name,
            s.sentences,
            s.tokens,
            s.documents,
            sum(s.entities.values()),
            s.nested,
            s.duplicates,
            s.also_in_train,
        ]
        for name, s in splits.items()
    ]
    options.print_table([heading, *rows])
    notes = [f"{name} has no {', '.join(s.missing_types)}" for name, s in splits.items() if s.missing_types]
    options.print_table([[line] for line in ("", *notes, f"{data} passed validation.")])
