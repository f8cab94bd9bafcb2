"""Texts that occur more than once: with other labels, or in other splits."""

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate, combinations

import numpy as np

from spanmill.corpora.duplicates import near_duplicates
from spanmill.quality.findings import Finding, Rows
from spanmill.spans import Span

_FEWEST_WORDS = 5  # shorter sentences recur by chance

# Counted in characters other than spaces, since copies of a text may be cut into other tokens.
Marks = dict[tuple[int, int, str], Span]


@dataclass(frozen=True)
class Agreement:
    annotators: tuple[str, str]
    sentences: int  # that both labelled
    f1: float  # of one's mentions against the other's


def disagreements(rows: Rows) -> list[Finding]:
    """Each sentence whose copies differ, whether or not the data names annotators."""
    findings = []
    for copies in _copies(rows):
        claims, places, first_lacking = [], {}, 0
        for mark in sorted({mark for marks in copies.values() for mark in marks}):
            having = [row for row in copies if mark in copies[row]]
            if lacking := [row for row in copies if mark not in copies[row]]:
                span, first_lacking = copies[having[0]][mark], lacking[0]
                claims.append(
                    f"{rows.quoted(having[0], span)} is {span.label} {_whose(rows, having, lacking)}"
                )
                places[having[0], span] = rows.place(having[0], span)
        if claims:
            bare = [] if any(row == first_lacking for row, _ in places) else [rows.place(first_lacking)]
            findings.append(Finding("; ".join(claims), [*places.values(), *bare]))
    return findings


def agreement(rows: Rows) -> list[Agreement]:
    counts: dict[tuple[str, str], Counter[str]] = {}
    annotators, documents = rows.facts["annotator"], rows.facts["doc_id"]
    for copies in _copies(rows):
        by_document: dict[str, dict[str, Marks]] = {}
        for row in filter(annotators.__getitem__, copies):
            by_document.setdefault(documents[row], {})[annotators[row]] = copies[row]
        for marks in by_document.values():
            for one, other in combinations(sorted(marks), 2):
                shared, given = len(marks[one].keys() & marks[other]), len(marks[one]) + len(marks[other])
                counts.setdefault((one, other), Counter()).update(sentences=1, shared=shared, given=given)
    return [
        Agreement(pair, n["sentences"], 200 * n["shared"] / n["given"] if n["given"] else 100.0)
        for pair, n in sorted(counts.items())
    ]


def leaks(rows: Rows) -> list[Finding]:
    """Near-duplicate sentences in several splits, which flatter the scores on the later one."""
    if len(set(rows.splits)) < 2:
        return []
    firsts: dict[int, dict[str, int]] = {}
    for row, group in enumerate(near_duplicates(rows.examples, np.arange(len(rows.tokens))).tolist()):
        if len(rows.tokens[row]) >= _FEWEST_WORDS:
            firsts.setdefault(group, {}).setdefault(rows.splits[row], row)
    shared = [by_split for by_split in firsts.values() if len(by_split) > 1]
    shared.sort(key=lambda by_split: -min(len(rows.tokens[row]) for row in by_split.values()))
    return [
        Finding(f"nearly the same in {' and '.join(by_split)}", list(map(rows.place, by_split.values())))
        for by_split in shared
    ]


def _copies(rows: Rows) -> list[dict[int, Marks]]:
    """For each sentence that recurs, the mentions of each of its rows."""
    by_text: dict[str, list[int]] = {}
    for row, tokens in enumerate(rows.tokens):
        by_text.setdefault("".join(tokens), []).append(row)
    return [{row: _marks(rows, row) for row in copies} for copies in by_text.values() if len(copies) > 1]


def _marks(rows: Rows, row: int) -> Marks:
    edges = list(accumulate(map(len, rows.tokens[row]), initial=0))
    return {(edges[span.start], edges[span.end], span.label): span for span in rows.spans[row]}


def _whose(rows: Rows, having: list[int], lacking: list[int]) -> str:
    ayes, noes = (dict.fromkeys(rows.facts["annotator"][row] for row in side) for side in (having, lacking))
    if None in ayes | noes or ayes.keys() & noes:
        return f"in {len(having):,} of {len(having) + len(lacking):,} copies"
    return f"only for annotator {' and '.join(ayes)}"
