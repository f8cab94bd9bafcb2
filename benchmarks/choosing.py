"""What `choose` forecasts from 3,000 sentences of a training split, and what its model scores on others."""

from pathlib import Path
from tempfile import TemporaryDirectory

import spanmill
from spanmill.corpora.splitting import hold_out
from spanmill.selection.advice import span

SENTENCES = 3000


def run(arguments):
    rest, given = hold_out(spanmill.read(arguments.corpus, "train"), SENTENCES, "given")
    with TemporaryDirectory() as scratch:
        choice = spanmill.choose(given, Path(scratch, "model"), taggers=[arguments.tagger], budget=3600)
        f1 = spanmill.evaluate(choice.model, rest).micro.f1
    print(
        f"{arguments.tagger} on {arguments.corpus}: {span(choice.candidates[0].f1)} on the folds, "
        f"forecast {span(choice.expected_f1)}, and {f1:.1f} on {len(rest):,} other sentences"
    )
