"""Makes variants of labelled sentences."""

from pathlib import Path
from random import Random

import numpy as np

from spanmill.catalog import TaggerSpec
from spanmill.corpora.made import is_made, marked
from spanmill.lowresource.edits import Editor
from spanmill.lowresource.rows import Row, examples_of, rows_of
from spanmill.lowresource.settings import Augment
from spanmill.lowresource.thesaurus import read_thesaurus
from spanmill.runs import Run
from spanmill.tables import Examples
from spanmill.training import style_of


def augmented(train: Examples, settings: Augment, llm: TaggerSpec | None, run: Run) -> Examples:
    """Only the variants, each once. Rows that were made themselves get none, and lend nothing."""
    originals, style = train.take(np.flatnonzero(~is_made(train))), style_of(train)
    rows = rows_of(originals)
    words = {token.lower() for row in rows for token in row.tokens}
    thesaurus = read_thesaurus(Path(settings.synonyms), words, style) if settings.synonyms else {}
    editor = Editor(rows, thesaurus, settings.rate, Random(run.seed))
    seen = {row.tokens for row in rows_of(train)}
    made: list[tuple[Row, str, int]] = []
    for method in settings.methods:
        if llm and method == "paraphrase":
            from spanmill.lowresource.paraphrasing import paraphrases  # it loads an HTTP client

            variants = paraphrases(rows, settings.copies, llm.settings, style, run)
        else:
            variants = [[getattr(editor, method)(row) for _ in range(settings.copies)] for row in rows]
        for number, own in enumerate(variants):
            for row in own:
                if row.tokens not in seen:
                    made.append((row, method, number))
                    seen.add(row.tokens)
    new, methods, numbers = zip(*made) if made else ((), (), ())
    return marked(examples_of(new), methods, originals.take(numbers))
