"""The sentences of a CoNLL-U file, and which column or key of MISC holds their entity tags."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from spanmill.errors import SpanmillError, unknown_name
from spanmill.formats.layout import holds_chunks
from spanmill.formats.lines import numbered_lines
from spanmill.formats.options import CHOOSE_COLUMN, ReadOptions, Source
from spanmill.formats.sides import side_column
from spanmill.schemes import OUTSIDE, is_tag

UNKNOWN, EMPTY = "_", "*"
Word = dict[str, str]  # by column in lower case, and by key of MISC as in misc:name

_COMMENT = re.compile(r"#\s*(newdoc|text|annotator)(?: id)?\s*(?:=\s*(.*))?$")
_NOT_TAGS = ("id", "form", "lemma", "misc")
_SAMPLE_SENTENCES = 5000


@dataclass(slots=True)
class Sentence:
    line: int = 0
    words: list[Word] = field(default_factory=list)
    comments: dict[str, str] = field(default_factory=dict)


def sentences(source: Source, text: str, names: list[str]) -> Iterator[Sentence]:
    sentence = Sentence()
    for number, line in numbered_lines(text + "\n"):
        cells = line.strip(" \t\x1a").split("\t")
        if cells == [""]:
            if sentence.words:
                yield sentence
                sentence = Sentence()
        elif line.startswith("#") and (
            names[0] == "id" or len(cells) != len(names) or "global.columns" in line
        ):
            if comment := _COMMENT.match(line.rstrip()):
                sentence.comments[comment[1]] = comment[2] or ""
        elif len(cells) != len(names):
            raise source.error(number, f"expected {len(names)} columns parted by tabs, found {len(cells)}.")
        elif "." not in (word := dict(zip(names, cells))).get("id", ""):  # an empty node is not in the text
            for item in word.get("misc", UNKNOWN).split("|"):
                name, is_pair, value = item.partition("=")
                word[f"misc:{name.lower()}" if is_pair else "misc:"] = value if is_pair else item
            sentence.line = sentence.line or number
            sentence.words.append(word)
    if sentence.words:
        yield sentence


def find_tags(source: Source, text: str, names: list[str], options: ReadOptions) -> tuple[str, bool]:
    """The key of the tags, and whether the words outside mentions have one too."""
    found: dict[str, list[str]] = {}
    for sentence in islice(sentences(source, text, names), _SAMPLE_SENTENCES):
        for word in sentence.words:
            for key, value in word.items():
                if value != UNKNOWN and key not in _NOT_TAGS:
                    found.setdefault(key, []).append(OUTSIDE if value == EMPTY else value)
    if isinstance(chosen := options.tag_column, int) and 1 <= abs(chosen) <= len(names):
        chosen = names[chosen - 1 if chosen > 0 else chosen].replace("misc", "misc:")
    if chosen is None:
        keys = [key for key, values in found.items() if _holds_tags(key, values)]
        if (side := side_column([found[key] for key in keys], keys, source, options)) is not None:
            keys = [keys[side]]
        keys = [key for key in keys if set(found[key]) != {OUTSIDE}] or keys[:1]
        keys = keys[-1:] if options.last_tags else keys
    elif not (keys := [key for key in found if str(chosen).lower() in (key, key.removeprefix("misc:"))]):
        raise SpanmillError(f"{source.path}: {unknown_name('tag column', str(chosen), found)}")
    if len(keys) != 1:
        holders = f"{' and '.join(keys)} all hold" if keys else "no column or key of MISC holds"
        raise SpanmillError(
            f"{source.path}: {holders} entity tags such as B-PER. Name one with {CHOOSE_COLUMN}."
        )
    return keys[0], keys[0] in names or OUTSIDE in found[keys[0]]


def _holds_tags(key: str, values: list[str]) -> bool:
    """Types without a prefix count only under a name for entities."""
    if re.search(r"\b(ner?|entity)$", key) and all(is_tag(v) or v[:1].isalpha() for v in set(values)):
        return True
    return sum(map(is_tag, values)) > 0.9 * len(values) and not holds_chunks(values)
