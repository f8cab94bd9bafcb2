"""The kinds of thing that a type's name and description list."""

import re


def _words(choices: str) -> str:
    """A pattern for whole words, which the parts of `not-for-profit` and `virus-like` are not."""
    return rf"(?<![\w-])(?:{choices})(?![\w-])"


_SHORT = {"per": "person", "org": "organization", "loc": "location", "gpe": "country or city", "misc": ""}
_ASIDE = re.compile(_words("without|even|which|that|who|where|when|but|not|except|excluding") + ".*")
_BETWEEN = re.compile(r"[,;:/()]|\be\.g\.|" + _words("or|and|such as|like|including|for example|etc"))
_FILLER = re.compile(r"^(?:(?:the|an?|another|other|any|particular|(?:name|title)s? of)\s+)+")
_EMPTY = re.compile(r"|names?|(?:its|their) .*")  # as in "another name", "or its abbreviation"


def kinds_of(label: str, description: str | None) -> list[str]:
    """`place: a city or river, but not a street` lists place, city and river."""
    described = _listed(description or "")
    name = _listed(_SHORT.get(spelt_out(label), spelt_out(label).removesuffix(" name")))
    # A name in capitals is often a code, which says less than the description.
    return list(dict.fromkeys(described if described and label.isupper() else name + described))


def spelt_out(label: str) -> str:
    return " ".join(re.sub(r"[_-]|(?<=[a-z])(?=[A-Z])", " ", label).lower().split())


def _uncapitalised(text: str) -> str:
    """`DNA` and `TV show` stay as they are."""
    return text if text[1:2].isupper() else text[:1].lower() + text[1:]


def _listed(text: str) -> list[str]:
    parts = (part.strip(" .") for part in _BETWEEN.split(_ASIDE.sub("", " ".join(text.split()))))
    kinds = (_FILLER.sub("", _uncapitalised(part)) for part in parts)
    nouns = (re.sub(r"(?<=\w) (?:at|in|of|to|for)$", "", kind) for kind in kinds)
    return [noun for noun in nouns if not _EMPTY.fullmatch(noun)]
