"""CoNLL-U, with entity tags under a key of MISC, and CoNLL-U Plus, which may give them a column."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from spanmill.formats.conllu_words import EMPTY, UNKNOWN, Sentence, Word, find_tags, sentences
from spanmill.formats.options import ReadOptions, Source
from spanmill.formats.tagged import UNKNOWN_TAGS, from_tags, refuse_slips, with_entries
from spanmill.ledger import Entry
from spanmill.schemes import OUTSIDE, Tags, split_tag
from spanmill.spans import Ints
from spanmill.tables import Examples, offsets_to_arrow
from spanmill.words import Offsets, locate

OPENING = re.compile(r"\s*#\s*global\.columns|(?:\s*#[^\r\n]*+)*+\s*1(?:-\d+)?(?:\t[^\t\r\n]+){9}\t?[\r\n]")
_STANDARD = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"]


class _Row(NamedTuple):
    line: int
    tokens: list[str]
    tags: list[str]
    edges: Ints
    text: str
    doc_id: str | None
    annotator: str | None


def read_conllu(source: Source, text: str, options: ReadOptions) -> Examples:
    entries: list[Entry] = []
    rows = list(_rows(source, text, options, entries))
    unknown = [] if options.trusting else [number for number, row in enumerate(rows) if UNKNOWN in row.tags]
    tags = Tags.from_lists([row.tags for row in rows])
    names = tuple(OUTSIDE if name in (UNKNOWN, EMPTY) else name for name in tags.names)
    tags = Tags(tags.codes, names, tags.bounds)
    lines = [row.line for row in rows]
    refuse_slips(
        tags, lambda token: f"{source.path}:{lines[np.searchsorted(tags.bounds, token, 'right') - 1]}"
    )
    examples = from_tags(
        pa.array([token for row in rows for token in row.tokens], pa.string()),
        [tags],
        options,
        {row: Entry("left out", UNKNOWN_TAGS, source.name, rows[row].line) for row in unknown},
        offsets=offsets_to_arrow(tags.bounds, *np.concatenate([row.edges for row in rows]).T),
        text=pa.array([row.text for row in rows], pa.string()),
        doc_id=pa.array([row.doc_id for row in rows], pa.string()),
        annotator=pa.array([row.annotator for row in rows], pa.string()),
        **source.columns(lines),
    )
    return with_entries(examples, entries)


def _rows(source: Source, text: str, options: ReadOptions, entries: list[Entry]) -> Iterator[_Row]:
    header = re.match(r"\s*#\s*global\.columns\s*=([^\r\n]*)", text)
    names = header[1].lower().split() if header else _STANDARD
    if "form" not in names:
        raise source.error(1, "global.columns lists no FORM, so the file has no words.")
    key, marks_outside = find_tags(source, text, names, options)
    doc_id = None
    for sentence in sentences(source, text, names):
        if "newdoc" in sentence.comments:
            doc_id = sentence.comments["newdoc"] or f"{source.name}#{sentence.line}"
        words, tags = zip(*_surface(sentence, key, UNKNOWN if marks_outside else OUTSIDE, source, entries))
        written, offsets = _text(sentence, list(words))
        forms, annotator = [word["form"] for word in words], sentence.comments.get("annotator") or None
        yield _Row(sentence.line, forms, list(tags), np.array(offsets, np.int32), written, doc_id, annotator)


def _surface(
    sentence: Sentence, key: str, absent: str, source: Source, entries: list[Entry]
) -> Iterator[tuple[Word, str]]:
    """The tokens as the text spells them. The words of a range such as 3-4 stand only if they spell it."""
    words = iter(sentence.words)
    for word in words:
        first, _, last = word.get("id", "").partition("-")
        if not (first.isdecimal() and last.isdecimal()):
            yield word, word.get(key, absent)
            continue
        parts = list(islice(words, max(0, int(last) - int(first) + 1)))
        tags = [part.get(key, absent) for part in parts]
        if not parts or (key in word and all(part.get(key, UNKNOWN) == UNKNOWN for part in parts)):
            yield word, word.get(key, absent)
        elif "".join(part["form"] for part in parts) == word["form"]:
            glued = [part | {"misc:spaceafter": "No"} for part in parts[:-1]]
            yield from zip([*glued, word | {"form": parts[-1]["form"]}], tags)
        else:
            inside = [tag for tag in tags if tag not in (OUTSIDE, EMPTY)]
            if inside and (len(inside) < len(tags) or any(split_tag(tag)[0] in "BSU" for tag in inside[1:])):
                reason = "a contraction got the first tag of its words"
                entries.append(Entry("noted", reason, source.name, sentence.line, word["form"], 0))
            yield word, next(iter(inside), OUTSIDE)


def _text(sentence: Sentence, words: list[Word]) -> tuple[str, Offsets]:
    forms = [word["form"] for word in words]
    try:
        return sentence.comments["text"], locate(forms, sentence.comments["text"])
    except (KeyError, ValueError):
        gaps = ["" if word.get("misc:spaceafter") == "No" else " " for word in words]
        text = "".join(form + gap for form, gap in zip(forms, gaps))
        return text.removesuffix(" "), locate(forms, text)
