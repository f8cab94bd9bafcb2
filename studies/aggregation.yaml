# How the tags of a word's pieces become mentions. See docs/experiments.md.
title: Subword aggregation on CoNLL-2003
corpora: [conll2003]
taggers: [simple, first, average, max, whole-word]
settings:
  simple: {like: bert-base-ner, aggregation: simple}
  first: {like: bert-base-ner, aggregation: first}
  average: {like: bert-base-ner, aggregation: average}
  max: {like: bert-base-ner, aggregation: max}
  whole-word: {like: bert-base-ner}
