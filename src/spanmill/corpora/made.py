"""Rows that a recipe made: how they are marked, and what keeps them from flattering a score.

The marks are in `annotator` and `doc_id`, since those outlive a conversion to another format.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spanmill.errors import SpanmillError
from spanmill.files import digest_json
from spanmill.spans import Mask, concatenated_ranges
from spanmill.tables import Examples
from spanmill.words import spelling

MADE_BY = "spanmill:"  # and then the method, in place of an annotator's name


def marked(rows: Examples, methods: Sequence[str], originals: Examples) -> Examples:
    """Each of `rows` was made by its method from its row of `originals`."""
    sources = [sentence.tokens for sentence in originals.sentences()]
    names = {
        "doc_id": [f"{_fingerprint(tokens)}/{methods[n]}-{n + 1}" for n, tokens in enumerate(sources)],
        "annotator": [MADE_BY + method for method in methods],
        "made_from": list(map(" ".join, sources)),
    }
    places = {name: originals.table[name] for name in ("source", "line")}
    return rows.with_columns({name: pa.array(values, pa.string()) for name, values in names.items()} | places)


def is_made(examples: Examples) -> Mask:
    return pc.starts_with(examples.table["annotator"], MADE_BY).fill_null(False).to_numpy()


def refuse_made(examples: Examples, place: str) -> None:
    """Of rows that are to be scored."""
    if is_made(examples).any():
        raise SpanmillError(
            f"{place} holds rows that a recipe made, and a score on those means nothing. "
            "Use them only as training data."
        )


def gives_away(train: Examples, held_out: Examples) -> Mask:
    """The made rows of `train` that came from a held-out sentence, or have a name that only those teach."""
    if not (made := is_made(train)).any():
        return made
    sources = {_fingerprint(sentence.tokens) for sentence in held_out.sentences()}
    names = _mentions_words(train)
    secrets = set().union(*_mentions_words(held_out))
    secrets.difference_update(*(words for words, skip in zip(names, made) if not skip))
    rows = zip(train.sentences(), names)
    return made & [
        (s.doc_id or "").partition("/")[0] in sources or bool(words & secrets) for s, words in rows
    ]


def table_beside(model: Path) -> Path:
    """Not inside, since a model's folder is shared with people who may not see its training text."""
    return model.with_name(f"{model.name}.made.parquet")


def _fingerprint(tokens: Sequence[str]) -> str:
    return digest_json(spelling(tokens))[:16]


def _mentions_words(examples: Examples) -> list[set[str]]:
    spans, found = examples.span_array, [set[str]() for _ in range(len(examples))]
    words = examples.words().take(concatenated_ranges(spans.starts, spans.ends)).to_pylist()
    for row, word in zip(np.repeat(spans.sentences, spans.ends - spans.starts), words):
        found[row].add(word.casefold())
    return found
