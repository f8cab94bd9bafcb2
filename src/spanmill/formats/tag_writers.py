"""Writers of one token and its tag a line."""

import re
from collections.abc import Iterator
from itertools import pairwise

from spanmill.formats.records import Record, records_of
from spanmill.schemes import encode
from spanmill.tables import Examples
from spanmill.words import locate

_UNWRITABLE = re.compile(r"[\t\r\n]|^ | $|^$|^-DOCSTART-")


def column_lines(examples: Examples, scheme: str) -> Iterator[str]:
    for record, tags, opens in _tagged(examples, scheme):
        lines = "".join(f"{token}\t{tag}\n" for token, tag in zip(record.tokens or (), tags))
        yield f"-DOCSTART-\tO\n\n{lines}\n" if opens else f"{lines}\n"


def conllu_lines(examples: Examples, scheme: str) -> Iterator[str]:
    """Tags go under `NE` in MISC, where spaCy's converter looks for them."""
    for number, (record, tags, opens) in enumerate(_tagged(examples, scheme), 1):
        if any("|" in tag for tag in tags):
            raise record.source.error(record.line, "CoNLL-U cannot hold a type with a |. Convert to jsonl.")
        tokens = record.tokens or ()
        offsets = locate(tokens, record.text)
        glued = [end == start for (_, end), (start, _) in pairwise(offsets)] + [False]
        comments = {
            "newdoc id": opens and " ".join(str(record.doc_id).split()),
            "sent_id": number,
            "annotator": record.annotator and " ".join(record.annotator.split()),
            "text": "".join(token if tight else f"{token} " for token, tight in zip(tokens, glued))[:-1],
        }
        yield from (f"# {key} = {value}\n" for key, value in comments.items() if value)
        for position, (token, tag, tight) in enumerate(zip(tokens, tags, glued), 1):
            misc = f"NE={tag}|SpaceAfter=No" if tight else f"NE={tag}"
            yield "\t".join([str(position), token, *"_" * 7, misc]) + "\n"
        yield "\n"


def _tagged(examples: Examples, scheme: str) -> Iterator[tuple[Record, list[str], bool]]:
    """Each sentence, its tags, and whether it opens a document."""
    previous = None
    for record, tags in zip(records_of(examples), encode(examples.span_array.outermost(), scheme).to_lists()):
        if unwritable := [token for token in record.tokens or () if _UNWRITABLE.search(token)]:
            raise record.source.error(
                record.line, f"columns cannot hold the token {unwritable[0]!r}. Convert to jsonl instead."
            )
        if tags:
            yield record, tags, record.doc_id is not None and (record.doc_id, record.annotator) != previous
            previous = record.doc_id, record.annotator
