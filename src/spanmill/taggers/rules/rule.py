"""One line of a rules file."""

from typing import NamedTuple

# Of two matches that are equally long, the earlier section's wins, and then the earlier kind's.
KINDS = NAMES, ANY_CASE, PATTERNS, FIRST_WORDS, LAST_WORDS, AFTER, BEFORE, SUFFIXES, PREFIXES = (
    "names",
    "any_case",
    "patterns",
    "first_words",
    "last_words",
    "after",
    "before",
    "suffixes",
    "prefixes",
)
GAZETTEERS, AFFIXES = (NAMES, ANY_CASE), (SUFFIXES, PREFIXES)
CASELESS = (ANY_CASE, AFTER, BEFORE, *AFFIXES)


class Rule(NamedTuple):
    label: str
    kind: str
    text: str
    synonym_of: str | None = None
    place: str = ""  # the file and the line
    section: int = 0  # of the file; `---` starts the next

    @property
    def rank(self) -> tuple[int, int]:
        return self.section, KINDS.index(self.kind)

    @property
    def tier(self) -> str:
        """What a span that it finds says of it. A synonym gives the name that it stands for."""
        return f"rule {self.kind}: {self.synonym_of or self.text}"
