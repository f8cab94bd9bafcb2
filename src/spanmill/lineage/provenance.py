"""What a model's lineage says, in the shape that a reader wants: for `explain`, and for a model card."""

from dataclasses import dataclass
from typing import Any

from spanmill.lineage.graph import Lineage
from spanmill.lineage.records import RunRecord


@dataclass(frozen=True)
class RawCorpus:
    name: str
    title: str
    licence: str
    citation: str
    note: str
    files: dict[str, str]  # SHA-256 by name; none for a data set on the Hub


@dataclass(frozen=True)
class TrainingCorpus:
    name: str
    digest: str
    splits: dict[str, dict[str, Any]]  # `sentences`, `tokens`, `entities` by type, and perhaps `made`
    raw: RawCorpus | None  # None for data that was made or handed over in memory

    def sizes(self) -> str:
        sizes = ", ".join(f"{split} {counts['sentences']:,}" for split, counts in self.splits.items())
        made = self.splits.get("train", {}).get("made")
        return f"sentences: {sizes}" + (f"; {made:,} are synthetic or model-labelled" if made else "")


@dataclass(frozen=True)
class Base:
    """Weights, vectors, predictions or text from elsewhere."""

    name: str
    revision: str | None  # a Hub commit, or a package's version
    files: dict[str, str]  # of a local one


@dataclass(frozen=True)
class MadeRows:
    """Sentences that it trained on and that no person labelled."""

    recipe: dict[str, Any]
    sentences: dict[str, int]  # by method
    files: dict[str, str]

    def __str__(self) -> str:
        counts = ", ".join(f"{method} {count:,}" for method, count in self.sentences.items())
        return f"synthetic or model-labelled sentences: {counts or 'none'}"


@dataclass(frozen=True)
class Precision:
    split: str  # test if that was scored, or else validation or cross-validation
    corpus: str | None
    precision: float | None  # a percentage; None if it predicted no mention of the type
    gold: int
    predicted: int
    correct: int


@dataclass(frozen=True)
class Provenance:
    name: str
    digest: str
    family: str
    settings: dict[str, Any]
    seed: int | None
    labels: list[str]
    corpora: list[TrainingCorpus]  # also those of its parts and teachers; none for a ready-made model
    unlabelled: list[Base]  # documents that it learnt from
    made_rows: list[MadeRows]
    bases: list[Base]
    precision: dict[str, Precision]  # by type; empty if it was not measured
    parts: dict[str, "Provenance"]  # of a cascade or an ensemble
    run: RunRecord | None  # differs between two trainings of the same model


def provenance(model: Lineage) -> Provenance:
    subject, facts = model.subject, model.subject.facts
    return Provenance(
        name=subject.name,
        digest=subject.digest,
        **{key: facts[key] for key in ("family", "settings", "seed", "labels")},
        corpora=[_corpus(corpus) for corpus in training_corpora(model)],
        unlabelled=[Base(one.name, None, one.files) for one in model.all("unlabelled text")],
        made_rows=[MadeRows(**one.facts, files=one.files) for one in model.all("made rows")],
        bases=[Base(base.name, base.facts.get("revision"), base.files) for base in model.all("base")],
        precision=_precision(facts),
        parts={name: provenance(part) for name, part in model.parts().items()},
        run=model.run,
    )


def training_corpora(lineage: Lineage) -> list[Lineage]:
    """A ready-made model takes only the names of its types from a corpus."""
    if lineage.subject.facts.get("label_map") is not None:
        return []
    found = [lineage] if lineage.subject.kind == "corpus" else []
    found += [corpus for parent in lineage.parents() for corpus in training_corpora(parent)]
    return list({corpus.subject.id: corpus for corpus in found}.values())


def _corpus(corpus: Lineage) -> TrainingCorpus:
    raw = next((parent.subject for parent in corpus.parents("raw corpus")), None)
    about = {key: raw.facts.get(key, "") for key in ("title", "licence", "citation", "note")} if raw else {}
    subject = corpus.subject
    return TrainingCorpus(
        subject.name,
        subject.digest,
        subject.facts.get("splits", {}),
        RawCorpus(raw.name, **about, files=raw.files) if raw else None,
    )


def _precision(facts: dict[str, Any]) -> dict[str, Precision]:
    split = "test" if "test" in facts["measured"] else next(iter(facts["measured"]), "")
    precisions = {}
    for label, counts in facts["measured"].get(split, {}).items():
        percent = 100 * counts["correct"] / counts["predicted"] if counts["predicted"] else None
        precisions[label] = Precision(split, facts["measured_on"], percent, **counts)
    return precisions
