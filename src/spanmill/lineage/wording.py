"""An explanation as labelled lines, for a terminal."""

from collections.abc import Iterator

from spanmill.lineage.entities import EntityLineage
from spanmill.lineage.explaining import CellLineage
from spanmill.lineage.provenance import Precision, Provenance, TrainingCorpus
from spanmill.lineage.records import RunRecord

Lines = Iterator[tuple[str, str]]


def lines(explained: EntityLineage | CellLineage | Provenance) -> Lines:
    if isinstance(explained, Provenance):
        yield from _model(explained)
        yield from (
            ("precision", _precision(label, explained.precision.get(label))) for label in explained.labels
        )
    else:
        yield from _entity(explained) if isinstance(explained, EntityLineage) else _cell(explained)


def _entity(e: EntityLineage) -> Lines:
    score = "" if e.score is None else f", score {e.score:.2f}"
    yield "entity", f"{' '.join(e.text.split())} ({e.label}{score})"
    yield "context", " ".join(f"{e.before}[{e.text}]{e.after}".split())
    yield "file", e.file
    yield "", f"sha256 {e.file_sha256 or (e.sha256 if not e.member else 'not recorded')}"
    if e.member:
        yield "member", e.member
        yield "", f"sha256 {e.sha256}"
    yield "place", f"{f'page {e.page}, ' if e.page else ''}characters {e.start} to {e.end}"
    yield "extractor", e.extractor
    yield "tagged", f"{_run(e.run)}, back end {e.backend}"
    if e.tier in ("student", "teacher"):
        yield "tier", f"{e.tier}: {e.found_by}"
    elif e.tier:
        yield "found by", f"{e.tier} (in {e.found_by})"
    yield "precision", _precision(e.label, e.precision)
    counts = [
        f"{name}: {'not at hand, or changed since' if n is None else f'in {n:,} of the train sentences'}"
        for name, n in e.in_training_data.sentences.items()
    ]
    yield "in training", e.in_training_data.answer + (f" ({'; '.join(counts)})" if counts else "")
    yield from _model(e.model)
    for exchange in e.exchanges:
        yield from (("prompt", f"{message['role']}: {message['content']}") for message in exchange.prompt)
        yield "reply", "not in this machine's cache" if exchange.reply is None else exchange.reply
    yield from (("note", note) for note in e.notes)


def _cell(cell: CellLineage) -> Lines:
    yield "cell", cell.cell
    for row in cell.seeds:
        yield f"seed {row['seed']}", ", ".join(f"{key} {n:.2f}" for key, n in row.items() if key != "seed")
    for name, artifact in (("scores", cell.scores), ("predictions", cell.predictions)):
        if artifact:
            yield name, f"{artifact.name}, digest {artifact.digest}"
    if cell.tested_on:
        yield "tested on", f"{cell.tested_on.name}, sha256 {cell.tested_on.files['test.parquet']}"
    for model in cell.models[:1]:
        yield from _model(model)
    yield from (("model", f"{model.name}, digest {model.digest}") for model in cell.models[1:])
    yield from (("run", f"{run.job}: {_run(run)}") for run in cell.runs)


def _model(model: Provenance) -> Lines:
    yield "model", f"{model.name} ({model.family}), digest {model.digest}"
    settings = {"seed": model.seed} | model.settings
    yield "settings", ", ".join(f"{key} {value}" for key, value in settings.items() if value is not None)
    yield from ((name, f"{part.name}, digest {part.digest}") for name, part in model.parts.items())
    yield "made", _run(model.run)
    for base in model.bases:
        yield "base", base.name + ("" if base.files else f", revision {base.revision or 'not recorded'}")
        yield from _files(base.files)
    for corpus in model.corpora:
        yield from _corpus(corpus)
    for text in model.unlabelled:
        yield "unlabelled", text.name
        yield from _files(text.files)
    for rows in model.made_rows:
        yield "made rows", str(rows)
        yield from _files(rows.files)
    if not (model.corpora or model.unlabelled):
        yield "corpus", "none on record"


def _corpus(corpus: TrainingCorpus) -> Lines:
    yield "corpus", f"{corpus.raw.title if corpus.raw else corpus.name} ({corpus.sizes()})"
    if raw := corpus.raw:
        yield from (("", text) for text in (f"Licence: {raw.licence}", raw.citation, raw.note) if text)
        yield from _files(raw.files)


def _files(files: dict[str, str]) -> Lines:
    return (("", f"{sha256}  {name}") for name, sha256 in files.items())


def _precision(label: str, p: Precision | None) -> str:
    if not p:
        return f"{label}: not measured"
    where = f"the {p.split} split" + (f" of {p.corpus}" if p.corpus else "")
    figure = (
        "none predicted" if p.precision is None else f"{p.precision:.2f} ({p.correct:,} of {p.predicted:,})"
    )
    return f"{label}: {figure} on {where}" + ("" if p.split == "test" else "; no test split was scored")


def _run(run: RunRecord | None) -> str:
    if not run:
        return "no manifest of the run is at hand"
    prefect = f", Prefect flow run {run.prefect_flow_run}" if run.prefect_flow_run else ""
    return f"{run.started[:19]}Z on {run.host} ({run.device}), code {run.code}{prefect}"
