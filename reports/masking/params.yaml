study:
  name: masking
  title: Masking 15% of entities in training
  alpha: 0.05
training:
  seeds:
  - 1
  threads: 1
corpora:
  conll2003: {}
  wikiann: {}
taggers:
  unmasked:
    family: transformer
    encoder: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    epochs: 3
    learning_rate: 0.0002
  masked:
    family: transformer
    encoder: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    epochs: 3
    learning_rate: 0.0002
    mask_entities: 0.15
cells:
  conll2003-unmasked:
    corpus: conll2003
    tagger: unmasked
  conll2003-masked:
    corpus: conll2003
    tagger: masked
transfers:
  wikiann-unmasked:
    corpus: wikiann
    tagger: unmasked
    trained_on: conll2003
  wikiann-masked:
    corpus: wikiann
    tagger: masked
    trained_on: conll2003
ensembles: {}
