"""Keeps labelled sentences out of unlabelled text, however either is spelt or cut."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from spanmill.sentences import split_sentences
from spanmill.spans import Sentence
from spanmill.tables import Examples
from spanmill.words import spelling


def unseen(sentences: Iterable[Sentence], splits: Iterable[Examples]) -> list[Sentence]:
    """Each sentence once, and none that one of `splits` holds."""
    known = spellings([" ".join(s.tokens) for examples in splits for s in examples.sentences()])
    return [s for key, s in {spelling(s.tokens): s for s in sentences}.items() if key not in known]


def spellings(texts: Sequence[str]) -> set[str]:
    """Of labelled texts, whose sentences may have been cut more or less often than ours."""
    parts = [text[start:end] for text in texts for start, end in split_sentences(text)]
    return set(map(spelling, [*texts, *parts, *pairwise(texts)]))
