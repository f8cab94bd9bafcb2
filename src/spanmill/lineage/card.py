"""A model's card: its README.md, in the Hub's format. Like the model, it holds no time, path or text."""

from collections.abc import Iterator
from pathlib import Path

from spanmill.files import atomic
from spanmill.lineage.provenance import Provenance
from spanmill.report.markup import escape_markdown
from spanmill.scoring.scores import tally

_USE = """```console
$ spanmill tag documents/ --model THIS_FOLDER --out tagged/
```"""
_USE_IN_TRANSFORMERS = """```python
from transformers import pipeline

pipeline("ner", "THIS_FOLDER", aggregation_strategy="first")("Orla Venn flew to Lisbon.")
```

`pipeline` cuts words at hyphens and full stops, and a text at the encoder's length.
`spanmill tag` does neither. If the encoder was uncased, this layout only approximates how the model read
letter case, so the original's scores do not carry over."""
_LIMITS = """It knows only these types, and scores hold only for text like that on which they were measured.
A model can keep names and words of its training data, and one that prompts an LLM keeps whole sentences.
Share it only with those who may see them."""


def write_card(model: Provenance, folder: Path) -> None:
    with atomic(folder / "README.md") as scratch:
        scratch.write_text("\n\n".join(_blocks(model)) + "\n", encoding="utf-8")


def _blocks(model: Provenance) -> Iterator[str]:
    in_hub_layout = model.family == "hub" and model.seed is None
    facts = {
        "library_name": "transformers" if in_hub_layout else "spanmill",
        "pipeline_tag": "token-classification",
    }
    yield "\n".join(["---", *(f"{key}: {value}" for key, value in facts.items()), "---"])
    yield f"# {escape_markdown(model.name)}"
    yield escape_markdown(f"A named-entity tagger for {', '.join(model.labels)}.")
    yield _USE_IN_TRANSFORMERS if in_hub_layout else _USE
    yield "## Scores"
    yield from _scores(model)
    yield "## Training"
    yield "\n".join(f"- {escape_markdown(line)}" for line in _training(model))
    yield from ("## Limits", _LIMITS)


def _scores(model: Provenance) -> Iterator[str]:
    if not model.precision:
        yield "Not measured. `spanmill evaluate` scores it on labelled data."
        return
    first = next(iter(model.precision.values()))
    yield escape_markdown(f"Exact matches, on {first.corpus or 'its data'} ({first.split}).")
    counts = [(label, p.gold, p.predicted, p.correct) for label, p in model.precision.items()]
    _, golds, predictions, corrects = zip(*counts)
    counts.append(("All", sum(golds), sum(predictions), sum(corrects)))
    rows = ["| Type | Mentions | Precision | Recall | F1 |", "|---|--:|--:|--:|--:|"]
    for label, gold, predicted, correct in counts:
        t = tally(gold, predicted, correct, beta=1)
        rows.append(
            f"| {escape_markdown(label)} | {gold:,} | {t.precision:.1f} | {t.recall:.1f} | {t.f1:.1f} |"
        )
    yield "\n".join(rows)


def _training(model: Provenance) -> Iterator[str]:
    for corpus in model.corpora:
        raw = corpus.raw
        about = f" Licence: {raw.licence.rstrip('.')}. {raw.citation} {raw.note}" if raw else ""
        yield f"Data: {raw.title if raw else corpus.name} ({corpus.sizes()}).{about}"
    yield from (f"Unlabelled text: {text.name}" for text in model.unlabelled)
    yield from (f"Also trained on {rows}." for rows in model.made_rows)
    for base in model.bases:
        yield f"Based on {base.name}{f', revision {base.revision}' if base.revision else ''}"
    for name, part in model.parts.items():
        yield f"{name.capitalize()}: {part.name}"
    yield f"Family: {model.family}. Every setting is in manifest.json or config.json."
    yield f"Digest: {model.digest}. lineage.json traces it to its raw inputs."
