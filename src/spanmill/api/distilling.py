"""Builds the fast cascade for a model."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from spanmill.api.documents import WORDS, read_documents
from spanmill.api.folders import checkpoints, refuse_to_overwrite
from spanmill.api.labelled import Data, Traced, read_traced
from spanmill.api.training import train
from spanmill.archive.listing import Input
from spanmill.corpora.splitting import complete_splits
from spanmill.distillation.lessons import lessons
from spanmill.distillation.measuring import Measured, measure
from spanmill.errors import SpanmillError
from spanmill.files import atomic, digest_json
from spanmill.lineage.corpora import splits_in_memory
from spanmill.lineage.graph import Lineage
from spanmill.lineage.models import lineage_of_part, made_model
from spanmill.lineage.recording import begin, record_command, with_tagger
from spanmill.lineage.records import Artifact
from spanmill.machine import usable_cores
from spanmill.models.combining import own_copy, require_part
from spanmill.models.manifest import CASCADE, Manifest
from spanmill.models.origin import Origin, find_model
from spanmill.scaffold import current_workspace
from spanmill.taggers.protocol import Student

# In points of F1. Two good models disagree on many entities that neither is better at.
BUDGET, UNLABELLED_BUDGET = 0.3, 3.0


def distill(
    model: str | Path,
    out: str | Path,
    *,
    data: Data | None = None,
    documents: Input | None = None,
    student: str | Path = "minilm",
    settings: dict[str, Any] | None = None,
    budget: float | None = None,
    words: int = WORDS,
    seed: int = 1,
    threads: int | None = None,
    **reading: Any,
) -> Measured:
    """Train `student` on labelled `data` and on about so many `words` of `documents`, and save the cascade.

    `student` may also be a trained model's folder. The same call after an interruption resumes.
    """
    out, threads, teacher = Path(out).resolve(), threads or usable_cores(), find_model(model)
    refuse_to_overwrite(out, data, documents)
    ready = _trained_student(student, settings, teacher)
    if data is None and not documents:
        raise SpanmillError("a student needs something to learn from. Give --data, --documents or both.")
    require_part(teacher, out)
    record, traced = begin("distill"), read_traced(data)
    labelled = traced.corpus or None
    texts = read_documents(documents, words, reading).texts if documents and not (ready and labelled) else []
    if budget is None:
        budget = BUDGET if labelled else UNLABELLED_BUDGET
    with checkpoints(out) as work:
        teacher, original = own_copy(teacher, work / "teacher"), teacher
        teachers = lineage_of_part(teacher, original)
        corpus, sources = lessons(teacher, labelled, texts, threads), _sources(traced, texts, teachers)
        if ready:
            pupil = own_copy(ready, work / "student")
            parents = [lineage_of_part(pupil, ready), teachers, *sources]  # which set the threshold
        else:
            choices: dict[str, Any] = {"settings": settings, "seed": seed, "threads": threads}
            pupil = train(corpus, str(student), work / "student", made_from=sources, **choices).origin
            parents = [lineage_of_part(pupil, pupil), teachers]
        measured = measure(
            pupil, teacher, corpus["validation"], labelled=bool(labelled), budget=budget, threads=threads
        )
        cascade = _save(_manifest(pupil, teacher, measured), work, out)
        record = with_tagger(record, find_model(out / "student").spec())
        choices = cascade.manifest.settings | {"seeds": [seed], "words": words}
        record_command(record, made_model(cascade, parents), out, choices)
    return measured


def _save(manifest: Manifest, work: Path, out: Path) -> Origin:
    with atomic(out) as scratch:
        manifest.write(scratch)
        for tier in manifest.parts():
            (work / tier).rename(scratch / tier)
    return find_model(out)


def _sources(traced: Traced, texts: list[str], teacher: Lineage) -> list[Lineage]:
    if not texts:
        return traced.raw
    name = f"documents labelled by {teacher.subject.name}"
    taught = Lineage.of(Artifact(kind="documents", name=name, digest=digest_json(texts)), [teacher])
    if not traced.corpus:
        return [taught]
    return [splits_in_memory(complete_splits(traced.corpus, ("validation",)), traced.raw), taught]


def _trained_student(student: str | Path, settings: dict[str, Any] | None, teacher: Origin) -> Origin | None:
    """None if it is the name of a tagger, which is still to be trained."""
    params = current_workspace().params
    ready = None if student in params.taggers or not Path(student).exists() else find_model(student)
    spec = ready.spec() if ready else params.tagger(str(student), settings)
    if spec.settings.is_ready_made() or not issubclass(spec.tagger_class(), Student):
        raise SpanmillError(
            f"{student}: a student must know how sure it is. Choose one such as crf or minilm."
        )
    if ready and (foreign := sorted(set(ready.manifest.labels) - set(teacher.manifest.labels))):
        raise SpanmillError(f"{student}: it has types that its teacher lacks: {', '.join(foreign)}.")
    return ready


def _manifest(student: Origin, teacher: Origin, measured: Measured) -> Manifest:
    return replace(
        teacher.manifest,
        tagger=f"{student.manifest.tagger}, then {teacher.manifest.tagger}",
        family=CASCADE,
        label_map=None,
        search=[],
        recipe={},
        measured={},
        settings={"threshold": measured.threshold, "budget": measured.budget},
        seed=student.manifest.seed,
        threads=student.manifest.threads,
        validation_f1=measured.cascade_f1 if measured.labelled else None,
        inputs=digest_json([student.digest, teacher.digest]),
    )
