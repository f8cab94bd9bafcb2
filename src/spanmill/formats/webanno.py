"""WebAnno TSV 3, as WebAnno and INCEpTION export it. A file is one document."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from spanmill.errors import SpanmillError
from spanmill.formats.lines import numbered_lines
from spanmill.formats.options import CHOOSE_COLUMN, ReadOptions, Source
from spanmill.formats.records import RELATIONS, Mention, Record

OPENING = re.compile(r"\s*#FORMAT=WebAnno TSV 3")
_ROW = re.compile(r"\d+-\d+(\.\d+)?\t(\d+)-(\d+)\t([^\t]*)\t?(.*)")
_VALUE = re.compile(r"((?:\\.|[^\\|\[])+)(?:\[(\d+)\])?")
_ESCAPE = re.compile(r"\\([\\\[\]|_;*tnrf]|->)")
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}


class _Token(NamedTuple):
    line: int
    start: int
    end: int
    is_part: bool  # of the token before it
    cells: list[str]


def read_webanno(source: Source, text: str, options: ReadOptions) -> list[Record]:
    column, pieces, starts = _entity_column(source, text, options), list[str](), list[int]()
    tokens = list(_tokens(source, text, pieces, starts))
    whole, mentions = "".join(pieces), dict[object, Mention]()
    for token in tokens:
        if len(token.cells) <= column:
            raise source.error(token.line, "this row has fewer columns than the header lists.")
        for index, (value, number) in enumerate(_VALUE.findall(token.cells[column])):
            if value != "_":
                own = Mention(
                    token.start, token.end, "" if value == "*" else _unescaped(value), line=token.line
                )
                key = number or (token.line, index)
                first = mentions.setdefault(key, own)
                start, end = min(first.start, own.start), max(first.end, own.end)
                refusal = "holds no word" if start == end else ""
                mentions[key] = first._replace(start=start, end=end, refusal=refusal)
    words = [whole[token.start : token.end] for token in tokens if not token.is_part]
    record = Record(source, 1, whole, list(mentions.values()), words, starts, unit="code-points")
    return [record._replace(unconfirmed=True, note=RELATIONS if "\n#T_RL=" in text else "")]


def _tokens(source: Source, text: str, pieces: list[str], starts: list[int]) -> Iterator[_Token]:
    """Finds each token in its sentence, and adds the sentences and the gaps between them to `pieces`."""
    lines, sentence, word = list[str](), "", ""
    base = position = length = begin = reach = 0
    for number, line in numbered_lines(text):
        if line.startswith("#Text="):
            lines.append(_unescaped(line.removeprefix("#Text=")))
        elif row := _ROW.fullmatch(line):
            if lines:
                # The text between sentences is not in the file, but its length is.
                gap, sentence = "\n" * min(int(row[2]) - reach, 1000), "\n".join(lines).strip()
                pieces += [gap, sentence]
                base = length + len(gap)
                starts.append(base)
                lines, position, length = [], 0, base + len(sentence)
            if row[1]:
                edges = [base + position - len(word) + _length(word, int(row[n]) - begin) for n in (2, 3)]
            else:
                word, begin, reach = _unescaped(row[4]), int(row[2]), int(row[3])
                if (start := sentence.find(word, position)) < 0:
                    raise source.error(number, f"the token {word!r} is not in the #Text line above it.")
                position = start + len(word)
                edges = [base + start, base + position]
            yield _Token(number, edges[0], edges[1], bool(row[1]), row[5].strip().split("\t"))
        elif line.strip(" \t\x1a") and not line.lstrip().startswith("#"):
            raise source.error(
                number, "expected a token's number, offsets, text and values, with tabs between."
            )


def _length(word: str, units: int) -> int:
    """The characters in so many UTF-16 units of a word."""
    return len(word.encode("utf-16-le")[: 2 * units].decode("utf-16-le", "ignore"))


def _entity_column(source: Source, text: str, options: ReadOptions) -> int:
    """Each feature of a span layer is a column. It is named as in NamedEntity.value."""
    layers = [
        line.strip().split("|") for line in re.findall(r"#T_SP=([^\r\n]*)", text.partition("#Text=")[0])
    ]
    names = [
        f"{layer.split('.')[-1]}.{feature}" for layer, *features in layers for feature in features or [""]
    ]
    if options.tag_column:
        found = [name for name in names if options.tag_column in (name, *name.split("."))]
    else:
        custom = tuple(layer.split(".")[-1] + "." for layer, *_ in layers if "dkpro" not in layer)
        found = [name for name in names if name == "NamedEntity.value"]
        found = found or [name for name in names if name.startswith(custom)]
    if len(found) != 1:
        raise SpanmillError(
            f"{source.path}: cannot tell which layer holds the entities. Choose one with {CHOOSE_COLUMN}. "
            f"The file has {', '.join(names) or 'no span layer'}."
        )
    return names.index(found[0])


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: _CONTROLS.get(match[1], match[1]), text)
