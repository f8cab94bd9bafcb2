"""The words of the training data, from which each representation derives its vocabulary."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from spanmill.spans import Sentence

PADDING, UNKNOWN = RESERVED = range(2)
_DIGIT = re.compile(r"\d")


def plain(word: str) -> str:
    """In lower case, with all digits alike."""
    return _DIGIT.sub("0", word.lower())


@dataclass(frozen=True)
class Lexicon:
    counts: dict[str, int]
    sentences: int
    sentences_with: dict[str, int]  # each plain word

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> Self:
        counts = Counter(word for sentence in sentences for word in sentence.tokens)
        forms = {word: plain(word) for word in counts}
        holding = Counter(form for s in sentences for form in dict.fromkeys(map(forms.__getitem__, s.tokens)))
        # Sorted, since in the order of their appearance a model would spell out its training text.
        return cls(dict(sorted(counts.items())), len(sentences), dict(sorted(holding.items())))

    def numbers(self, parts: Callable[[str], Iterable[Hashable]], least: int) -> dict[Hashable, int]:
        """Numbers the `parts` of words that occur `least` times, the most frequent first.

        The rarer ones are what teaches a network about `UNKNOWN`.
        """
        counts: Counter[Hashable] = Counter()
        for word, count in self.counts.items():
            for part in parts(word):
                counts[part] += count
        frequent = (part for part, count in counts.most_common() if count >= least)
        return {part: number for number, part in enumerate(frequent, len(RESERVED))}
