study:
  name: aggregation
  title: Subword aggregation on CoNLL-2003
  alpha: 0.05
training:
  seeds:
  - 1
  threads: 1
corpora:
  conll2003: {}
taggers:
  simple:
    family: hub
    model: dslim/bert-base-NER
    revision: d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc
    precision: auto
    aggregation: simple
  first:
    family: hub
    model: dslim/bert-base-NER
    revision: d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc
    precision: auto
    aggregation: first
  average:
    family: hub
    model: dslim/bert-base-NER
    revision: d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc
    precision: auto
    aggregation: average
  max:
    family: hub
    model: dslim/bert-base-NER
    revision: d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc
    precision: auto
    aggregation: max
  whole-word:
    family: hub
    model: dslim/bert-base-NER
    revision: d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc
    precision: auto
cells:
  conll2003-simple:
    corpus: conll2003
    tagger: simple
  conll2003-first:
    corpus: conll2003
    tagger: first
  conll2003-average:
    corpus: conll2003
    tagger: average
  conll2003-max:
    corpus: conll2003
    tagger: max
  conll2003-whole-word:
    corpus: conll2003
    tagger: whole-word
transfers: {}
ensembles: {}
