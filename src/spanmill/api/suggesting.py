"""Picks the sentences of some documents that are most worth labelling, and writes them as tasks."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spanmill.api.reading import resolve_quietly
from spanmill.api.tagging import open_inputs
from spanmill.archive.extraction import Extractors
from spanmill.archive.inputs import Inputs
from spanmill.archive.ledger import Ledger
from spanmill.archive.listing import Input
from spanmill.corpora.unseen import spellings
from spanmill.errors import SpanmillError, unknown_name
from spanmill.files import atomic
from spanmill.formats import doccano, label_studio_tasks
from spanmill.formats.json_files import record_texts
from spanmill.formats.label_studio import SUGGESTED_BY
from spanmill.formats.options import ReadOptions, Source
from spanmill.formats.records import Mention, Record, records_of
from spanmill.lowresource.active import choose, weigher
from spanmill.lowresource.pool import Candidate, draw_pool
from spanmill.models.model import Model
from spanmill.models.origin import find_model
from spanmill.models.overlay import tag_running_text
from spanmill.models.texts import Entity, sentences_of
from spanmill.params import POOL
from spanmill.spans import Sentence
from spanmill.tables import Examples

log = logging.getLogger(__name__)

Data = str | Path | Examples
TOOLS = {"label-studio": label_studio_tasks.task_lines, "doccano": doccano.task_lines}


@dataclass(frozen=True)
class Suggestion:
    """A sentence to label. `start` and `end` are its place in its document's text."""

    source: str
    start: int
    end: int
    text: str
    entities: list[Entity]  # the model's guesses, with offsets in `text`


def suggest(
    model: Model | str | Path,
    documents: Input,
    n: int = 200,
    *,
    exclude: Data | Sequence[Data] = (),
    out: str | Path | None = None,
    to: str | None = None,
    pool: int = POOL,
    seed: int = 1,
    threads: int | None = None,
    **reading: Any,
) -> list[Suggestion]:
    """The `n` most useful of a sample of `pool` sentences, best first, and none that `exclude` holds.

    `out` is a new file for them, as tasks for the tool `to`: by default doccano if it ends in .jsonl,
    and else label-studio. `documents` and `reading` are as for `tag`.
    """
    to = to or ("doccano" if str(out).lower().endswith(".jsonl") else "label-studio")
    _check(n, pool, to, out)
    model = model if isinstance(model, Model) else Model(find_model(model), threads)
    inputs = open_inputs(documents, reading)
    known = [text for data in ([exclude] if isinstance(exclude, Data) else exclude) for text in _texts(data)]
    if not weigher(model.tagger):
        log.warning("%s does not say how sure it is, so variety alone decides.", model.manifest.tagger)
    candidates = draw_pool(_documents(inputs), spellings(known), max(pool, n), seed)
    sentences = [_sentence(model, candidate.text) for candidate in candidates]
    labelled = sentences_of(known, model.tagger, model.manifest.style)
    if not (places := choose(model.tagger, sentences, labelled, n)):
        raise SpanmillError("the documents hold no sentence that is still to be labelled. Give others.")
    if len(places) < n:
        log.warning("Only %s different sentences are still to be labelled.", f"{len(places):,}")
    suggestions = _with_guesses(model, [candidates[place] for place in places])
    if out is not None:
        with atomic(Path(out).resolve()) as scratch, scratch.open("w", encoding="utf-8") as file:
            file.writelines(task_lines(suggestions, model, to))
    return suggestions


def task_lines(suggestions: Sequence[Suggestion], model: Model, to: str) -> Iterator[str]:
    return TOOLS[to]([_task(suggestion, model) for suggestion in suggestions])


def _task(s: Suggestion, model: Model) -> tuple[Record, dict[str, Any]]:
    record = Record(Source.named(s.source), 0, s.text, [Mention(e.start, e.end, e.label) for e in s.entities])
    # An import keeps `doc_id`, so a corrected sentence still says where it came from.
    place = {"doc_id": f"{s.source}:{s.start}-{s.end}", "source": s.source, "start": s.start, "end": s.end}
    return record, place | {SUGGESTED_BY: model.origin.short_digest}


def _check(n: int, pool: int, to: str, out: str | Path | None) -> None:
    if min(n, pool) < 1:
        raise SpanmillError(f"n and pool must be at least 1, not {min(n, pool)}.")
    if to not in TOOLS:
        raise SpanmillError(unknown_name("tool", to, TOOLS))
    if out is not None and Path(out).suffix.lower() not in ("", ".json", ".jsonl"):
        raise SpanmillError(
            f"{out}: tasks are JSON. Name a .json file for Label Studio, or .jsonl for doccano."
        )
    if out is not None and Path(out).exists():  # it may hold somebody's corrections
        raise SpanmillError(f"{out} is already there. Remove it, or choose another --out.")


def _texts(data: Data) -> list[str]:
    """Those of a tool's file count whether they are finished or not, since the tool has them already."""
    if isinstance(data, Examples):
        splits = [data]
    elif texts := record_texts(Path(data)):
        return texts
    else:
        corpus, _ = resolve_quietly(data, ReadOptions(whole_records=True, assume_complete=True))
        splits = list(corpus.values())
    return [record.text for examples in splits for record in records_of(examples)]


def _documents(inputs: Inputs) -> Iterator[tuple[str, str]]:
    """Sources with their texts, one at a time."""
    unread: dict[str, list[str]] = {}
    with closing(Extractors(1)) as extractors:
        for _, item, _ in inputs.read(Ledger(inputs.listing.files()).files()):
            extracted = extractors.one(item, inputs.reading)
            if extracted.refusal:
                unread.setdefault(extracted.refusal.status, []).append(item.source)
            yield item.source, extracted.text
    if unread:
        counts = "; ".join(
            f"{status} {len(own):,}, such as {own[0]}" for status, own in sorted(unread.items())
        )
        log.warning("Some documents gave no text (%s). `spanmill tag` gives the reason for each.", counts)


def _sentence(model: Model, text: str) -> Sentence:
    """Taken out of its document, a candidate may be cut into several."""
    parts = sentences_of([text], model.tagger, model.manifest.style)
    return Sentence([word for part in parts for word in part.tokens])


def _with_guesses(model: Model, chosen: list[Candidate]) -> list[Suggestion]:
    found = [Suggestion(c.source, c.start, c.start + len(c.text), c.text, []) for c in chosen]
    for part in tag_running_text([c.text for c in chosen], model.tagger, model.manifest.style):
        found[part.number].entities.extend(part.entities)
    return found
