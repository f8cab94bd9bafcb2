"""The table of formats that are written, and what each cannot hold."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow.compute as pc

from spanmill.formats.brat import brat_name, write_brat
from spanmill.formats.docbin import GROUP, write_docbin
from spanmill.formats.json_files import json_lines
from spanmill.formats.label_studio_tasks import preannotations
from spanmill.formats.parquet import write_table
from spanmill.formats.tag_writers import column_lines, conllu_lines
from spanmill.schemes import chunk, encode
from spanmill.scoring.matching import Matching
from spanmill.tables import Examples


@dataclass(frozen=True)
class Writer:
    """A format is `lines` of text, given the tag scheme and the split, or else is saved to a path."""

    suffix: str  # none for a folder
    lines: Callable[[Examples, str, str | None], Iterator[str]] | None = None
    save: Callable[[Examples, Path], None] | None = None
    of_tags: bool = False  # holds sentences, and one tag a token
    holds_partial: bool = False  # a partly labelled record cannot pass for a finished one
    lacks: tuple[str, ...] = ()  # columns of the table
    marks_made_rows: bool = True


WRITERS = {
    "jsonl": Writer(".jsonl", lambda rows, _, split: json_lines(rows, split), holds_partial=True),
    "conll": Writer(
        ".conll",
        lambda rows, s, _: column_lines(rows, s),
        of_tags=True,
        lacks=("annotator", "text"),
        marks_made_rows=False,
    ),
    "conllu": Writer(".conllu", lambda rows, s, _: conllu_lines(rows, s), of_tags=True),
    "label-studio": Writer(".json", lambda rows, *_: preannotations(rows), holds_partial=True),
    "docbin": Writer(".spacy", save=write_docbin),
    "brat": Writer("", save=write_brat, marks_made_rows=False),
    "parquet": Writer(".parquet", save=lambda rows, path: write_table(rows.table, path)),
}
_LACKS = {"annotator": "the annotators of {:,} sentences", "text": "the spacing of {:,} sentences"}


def _beyond_ents(examples: Examples) -> int:
    from spacy.util import filter_spans

    sentences: list[Any] = examples.spans()  # it reads only their start and end
    return sum(len(spans) - len(filter_spans(spans)) for spans in sentences)


def losses(examples: Examples, form: str, scheme: str) -> list[str]:
    """What a format cannot hold of these rows, in words."""
    writer, spans = WRITERS[form], examples.span_array
    counts = {_LACKS[name]: pc.count(examples.table[name]).as_py() for name in writer.lacks}
    if writer.of_tags:
        held = len(Matching(spans, chunk(encode(spans.outermost(), scheme))).exact_g)
        counts[f"{{:,}} nested or touching mentions as {scheme} tags"] = len(spans) - held
    if form == "brat":
        renamed = sum(count for label, count in spans.counts().items() if brat_name(label) != label)
        counts["the spaces and signs in the types of {:,} mentions, which become _"] = renamed
    lost = [f"{form} cannot hold {what.format(count)}; jsonl can." for what, count in counts.items() if count]
    if form == "docbin" and not spans.is_flat():
        lost.append(
            f"docbin's ents cannot hold {_beyond_ents(examples):,} mentions; its group {GROUP} has all."
        )
    return lost
