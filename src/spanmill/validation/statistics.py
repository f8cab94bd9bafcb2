"""Counts, duplicates, overlap with train and missing types of each split."""

import polars as pl

from spanmill.results import SplitStatistics
from spanmill.tables import Corpus


def corpus_statistics(corpus: Corpus) -> dict[str, SplitStatistics]:
    frames = {split: examples.to_polars() for split, examples in corpus.items()}
    texts = {split: frame["tokens"].list.join("\x1f") for split, frame in frames.items()}
    trained_on = texts.get("train", pl.Series([], dtype=pl.String)).implode()
    types = {label for examples in corpus.values() for label in examples.span_array.counts()}
    return {
        split: SplitStatistics(
            sentences=len(examples),
            tokens=int(examples.bounds[-1]),
            documents=frames[split]["doc_id"].drop_nulls().n_unique(),
            entities=examples.span_array.counts(),
            nested=len(examples.span_array) - len(examples.span_array.outermost()),
            duplicates=len(examples) - texts[split].n_unique(),
            also_in_train=0 if split == "train" else int(texts[split].is_in(trained_on).sum()),
            missing_types=sorted(types - examples.span_array.counts().keys()),
        )
        for split, examples in corpus.items()
    }
