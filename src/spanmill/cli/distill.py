from pathlib import Path
from typing import Any

import click

from spanmill.cli import options
from spanmill.cli.output import print_json, print_table


@click.command("distill")
@click.argument("model")
@click.option("--out", required=True, type=click.Path(path_type=Path), help="The cascade's folder.")
@click.option("--data", help="Labelled data with the model's types: a corpus, a file or a folder.")
@click.option("--documents", multiple=True, metavar="PATH", help="Unlabelled documents, as for `tag`.")
@click.option("--student", default="minilm", show_default=True, help="A tagger, or a trained model's folder.")
@options.settings
@click.option("--budget", type=click.FloatRange(0), help="Points of F1. [default: 0.3, or 3 without --data]")
@options.words
@options.seed
@options.threads
@options.reading
@options.as_json
def command(model: str, out: Path, as_json: bool, **choices: Any) -> None:
    """Put a small student in front of MODEL, which then tags only what the student is unsure of."""
    from spanmill.api.distilling import distill

    m = distill(model, out, **options.given(choices))
    if as_json:
        print_json(m)
        return
    print_table(
        [
            [f"{m.sentences:,} held-out sentences", "F1" if m.labelled else "agreement", "words/s"],
            ["teacher", m.teacher_f1, round(m.teacher_words_per_second)],
            ["student", m.student_f1, ""],
            ["cascade", m.cascade_f1, round(m.cascade_words_per_second)],
        ]
    )
    click.echo(
        f"\n{out}: {m.speed_up:.1f} times the teacher's speed, and {m.cascade_f1 - m.teacher_f1:+.2f} F1 "
        f"for a budget of {m.budget:g}. It hands over {m.handed_over:.0f}% of sentences."
    )
    if not m.pays:
        click.echo("This cascade does not pay. Use the model alone, or try more data or a larger --budget.")
    if m.only_teacher_nests:
        click.echo("Only the teacher finds inner mentions. A nested --student may hand over less.")
