"""Reads groups of synonyms from a user's file, or from WordNet's database files."""

from collections import defaultdict
from collections.abc import Container, Iterator
from itertools import permutations
from pathlib import Path

from spanmill.errors import SpanmillError
from spanmill.files import read_text
from spanmill.words import Style

_WORDNET = ("data.adj", "data.adv", "data.noun", "data.verb")
_SHORTEST = 4  # letters. To WordNet, `in` is an inch and `are` a unit of area


def read_thesaurus(path: Path, words: Container[str], style: Style) -> dict[str, list[list[str]]]:
    """For each of `words`, which are in lower case, its synonyms as words of this style."""
    groups = _synsets(path) if path.is_dir() else (line.split(",") for line in read_text(path).splitlines())
    others: dict[str, set[str]] = defaultdict(set)
    for group in groups:
        for one, other in permutations({phrase.strip() for phrase in group} - {""}, 2):
            others[one.lower()].add(other)
    if not others:
        raise SpanmillError(
            f"{path}: no synonyms here. Give a file with lines such as `said, stated, pointed out`, "
            "or the folder that holds WordNet's data.noun."
        )
    return {
        word: [
            tokens for phrase in sorted(phrases) if (tokens := list(map(style.shown, style.words(phrase))))
        ]
        for word, phrases in others.items()
        if word in words
    }


def _synsets(folder: Path) -> Iterator[list[str]]:
    """A line has an offset, a file, a part of speech, a count, and then each word with a number."""
    for file in filter(Path.is_file, (folder / name for name in _WORDNET)):
        for fields in (line.split() for line in read_text(file).splitlines() if line[:8].isdecimal()):
            words = (word.partition("(")[0] for word in fields[4 : 4 + 2 * int(fields[3], 16) : 2])
            # A word with a capital is a name, and would be an entity without a label.
            yield [word.replace("_", " ") for word in words if word.islower() and len(word) >= _SHORTEST]
