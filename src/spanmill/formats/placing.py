"""Fits one record's mentions to its words, and says what that took."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from spanmill.formats.options import Unit
from spanmill.formats.records import Mention, Record
from spanmill.formats.units import REASONS, UNITS, Edges, agrees, in_code_points, splits_word, squeezed
from spanmill.ledger import Action, Entry
from spanmill.schemes import OUTSIDE, UNTYPED
from spanmill.sentences import split_sentences
from spanmill.words import Style, locate

FAULTY = "a span cannot be placed"
_STYLE = Style()


@dataclass(slots=True)
class Placed:
    record: Record
    sentences: Sequence[int]  # where each starts in the text
    starts: list[int]  # of the tokens
    ends: list[int]
    spans: list[tuple[int, int, str]] = field(default_factory=list)  # in tokens
    entries: list[Entry] = field(default_factory=list)
    faulty: bool = False  # some words that were labelled have no span

    def enter(self, action: Action, reason: str, mention: Mention, detail: str = "") -> None:
        what = f"{mention.start}-{mention.end} {mention.label}".strip() + (f": {detail}" if detail else "")
        self.entries.append(
            Entry(action, reason, self.record.source.name, mention.line or self.record.line, what)
        )


def place(record: Record, unit: Unit) -> Placed:
    placed, text = _tokenized(record), record.text
    given = [(mention.start, mention.end) for mention in record.mentions]
    readings = given if unit == "code-points" else in_code_points(text, record.mentions, unit)
    found, split = [], set()
    for mention, edges in zip(record.mentions, readings):
        repairs = [REASONS[unit]] if edges != mention[:2] else []
        if mention.repair:
            repairs.append(mention.repair)
        if mention.refusal or mention.label == OUTSIDE:
            placed.enter("rejected", mention.refusal or "labelled O", mention)
        elif not mention.fault and agrees(text, edges, mention):
            found.append((mention, edges, repairs))
        elif not mention.fault and (moved := _relocated(text, mention)):
            found.append((mention, moved, ["moved to its stored text"]))
        else:
            placed.enter("rejected", *_fault(text, edges, mention))
            placed.faulty = True
    for _, edges, repairs in found:
        for edge in edges:
            if _cut(placed, edge) and splits_word(text, edge):
                split.add(edge)
        repairs += [] if split.isdisjoint(edges) else ["words split at a span"]
    _add_spans(placed, found)
    return placed


def _tokenized(record: Record) -> Placed:
    text, offsets = record.text, None
    sentences = record.starts or [start for start, _ in split_sentences(text)]
    if record.tokens is not None:
        try:
            offsets = locate(record.tokens, text)
        except ValueError:
            record = record._replace(note="its tokens are not in its text, which was split anew")
    if offsets is None:
        offsets = []
        for start, end in pairwise([*sentences, len(text)]):
            offsets += locate(_STYLE.words(text[start:end]), text, start)
    return Placed(record, sentences, [start for start, _ in offsets], [end for _, end in offsets])


def _relocated(text: str, mention: Mention) -> Edges | None:
    """The stated words under another unit, or as near as changed line ends or an inclusive end put them."""
    if not (words := (mention.stated or "").strip()):
        return None
    for unit in UNITS:
        if agrees(text, edges := in_code_points(text, [mention], unit)[0], mention):
            return edges
    slack = 2 + text.count("\n", 0, mention.start)
    window = max(0, mention.start - slack), mention.start + slack + len(words)
    start = text.find(words, *window)
    return (start, start + len(words)) if 0 <= start == text.rfind(words, *window) else None


def _fault(text: str, edges: Edges, mention: Mention) -> tuple[str, Mention, str]:
    if mention.fault:
        return "no offsets and label", mention, mention.fault
    if not 0 <= edges[0] < edges[1] <= len(text):
        return "outside its text", mention, f"it is empty or lies outside 0-{len(text)}"
    return "other words than it states", mention, f"it covers {text[slice(*edges)]!r}, not {mention.stated!r}"


def _cut(placed: Placed, position: int) -> bool:
    """Split the token that `position` lies inside, if there is one."""
    index = bisect_right(placed.starts, position) - 1
    if index < 0 or not placed.starts[index] < position < placed.ends[index]:
        return False
    placed.starts.insert(index + 1, position)
    placed.ends.insert(index, position)
    return True


def _add_spans(placed: Placed, found: list[tuple[Mention, Edges, list[str]]]) -> None:
    text, seen = placed.record.text, set()
    for mention, (start, end), repairs in found:
        first, last = bisect_left(placed.starts, start), bisect_left(placed.starts, end)
        span = first, last, mention.label or UNTYPED
        if first == last or span in seen:
            placed.enter("rejected", "repeated" if span in seen else "holds no word", mention)
            continue
        seen.add(span)
        placed.spans.append(span)
        if placed.starts[first] != start or placed.ends[last - 1] != end:
            repairs.append("spaces trimmed from a span")
        if mention.gapped and squeezed(text[start:end]) != squeezed(mention.stated or ""):
            repairs.append("a discontinuous span was joined")
        if not mention.label:
            repairs.append(f"no type, so it is {UNTYPED}")
        if repairs:
            start, end = placed.starts[first], placed.ends[last - 1]
            placed.enter("repaired", "; ".join(repairs), mention, f"now {start}-{end} {text[start:end]!r}")
