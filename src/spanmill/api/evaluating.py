"""Tags labelled data with a model, and scores the result."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from pathlib import Path
from typing import Any

from spanmill.api.labelled import Data, name_of
from spanmill.api.reading import choose_split, read_corpus
from spanmill.corpora.made import refuse_made
from spanmill.errors import SpanmillError
from spanmill.formats.parquet import write_table
from spanmill.lineage.corpora import counts
from spanmill.lineage.folders import Folder
from spanmill.models.labels import Relabelled, check_label_map
from spanmill.models.model import Model
from spanmill.models.origin import Origin, find_model
from spanmill.scoring.records import Scores
from spanmill.scoring.scores import score_examples
from spanmill.spans import SpanArray
from spanmill.tables import SPLITS, Corpus, Examples
from spanmill.taggers.protocol import Tags, counts_of, predict

log = logging.getLogger(__name__)


def evaluate(
    model: Model | str | Path,
    data: Data,
    *,
    split: str | None = None,
    beta: float = 1.0,
    predictions: str | Path | None = None,
    labels: Mapping[str, str] | None = None,
    **reading: Any,
) -> Scores:
    """Tag and score a file, or the test split of a corpus. `predictions` names a Parquet file to write.

    `labels` renames the model's types, and drops those that it maps to O. `reading` is as for `read`.
    """
    if predictions and (Path(predictions).exists() or Path(predictions).suffix != ".parquet"):
        raise SpanmillError(f"{predictions}: name a .parquet file that does not exist yet.")
    if isinstance(data, str | Path):
        corpus = read_corpus(data, **reading)
    else:
        corpus = {"test": data} if isinstance(data, Examples) else data
    gold = choose_split(corpus, split, name_of(data), default="test")
    refuse_made(gold, name_of(data))
    loaded = model if isinstance(model, Model) else Model(find_model(model))
    labels, own = labels or {}, loaded.manifest.labels
    types = {label for examples in corpus.values() for label in examples.span_array.labels}
    check_label_map(labels, own, types, "the label map")
    if unknown := sorted(gold.span_array.counts().keys() - {labels.get(label, label) for label in own}):
        log.warning("the model never gives these types, so their mentions are misses: %s", ", ".join(unknown))
    if _was_trained_on(loaded.origin, gold, corpus):
        log.warning("the model was trained on this data, so the score says little about new text.")
    spans = _predicted(Relabelled(loaded.tagger, labels, None) if labels else loaded.tagger, gold)
    if predictions:
        write_table(gold.with_predictions(spans), Path(predictions))
    return score_examples(gold, spans, beta=beta, train=corpus.get("train") if len(corpus) > 1 else None)


def _predicted(tagger: Tags, gold: Examples) -> SpanArray:
    before, spans = Counter(counts_of(tagger)), predict(tagger, gold)
    if isinstance(tagger, Relabelled) and (changes := Counter(tagger.counts()) - before):
        log.info("%s", "; ".join(f"{name}: {count:,}" for name, count in changes.items()))
    return spans


def _was_trained_on(origin: Origin, gold: Examples, corpus: Corpus) -> bool:
    """A model holds no text, so its data is known by its counts, in whatever format and order."""
    (scored,) = _sizes(counts({"gold": gold}).values())
    # `choose` and --no-validation train on all but the test split at once.
    pooled = {name: examples for name, examples in corpus.items() if name != "test"}
    pool = None if gold is corpus.get("test") else sum(_sizes(counts(pooled).values()), Counter[str]())
    for splits in _training_corpora(origin):
        # A file is the sum of what was trained on and what was held out of it.
        train, *with_held_out = accumulate(_sizes(splits[name] for name in SPLITS if name in splits))
        if train in (scored, pool) or scored in with_held_out:
            return True
    return False


def _training_corpora(origin: Origin) -> list[dict[str, Any]]:
    """The counts of each by split, as far as the model's lineage has them."""
    if not origin.folder or origin.manifest.label_map is not None:  # a ready-made model learns nothing
        return []
    try:
        corpora = Folder(origin.folder).load(runs=False).all("corpus")
    except SpanmillError:
        return []
    return [corpus.facts["splits"] for corpus in corpora if "train" in corpus.facts.get("splits", {})]


def _sizes(splits: Iterable[dict[str, Any]]) -> Iterator[Counter[str]]:
    for split in splits:
        yield Counter(split["entities"], sentences=split["sentences"], tokens=split["tokens"])
