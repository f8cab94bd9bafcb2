study:
  name: conll2003
  title: Three families on CoNLL-2003
  alpha: 0.05
training:
  seeds:
  - 1
  threads: 1
corpora:
  conll2003: {}
taggers:
  crf:
    family: crf
    c1: 0.02
    c2: 0.1
  spacy-sm:
    family: spacy
    epochs: 10
  minilm:
    family: transformer
    encoder: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    epochs: 5
    learning_rate: 0.0002
cells:
  conll2003-crf:
    corpus: conll2003
    tagger: crf
  conll2003-spacy-sm:
    corpus: conll2003
    tagger: spacy-sm
  conll2003-minilm:
    corpus: conll2003
    tagger: minilm
