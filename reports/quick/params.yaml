study:
  name: quick
  title: Three families on five public corpora
  alpha: 0.05
training:
  seeds:
  - 1
  threads: 1
corpora:
  wnut2017: {}
  fin: {}
  ncbi_disease: {}
  mit_restaurant: {}
  bc5cdr: {}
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
  wnut2017-crf:
    corpus: wnut2017
    tagger: crf
  fin-crf:
    corpus: fin
    tagger: crf
  ncbi_disease-crf:
    corpus: ncbi_disease
    tagger: crf
  mit_restaurant-crf:
    corpus: mit_restaurant
    tagger: crf
  bc5cdr-crf:
    corpus: bc5cdr
    tagger: crf
  wnut2017-spacy-sm:
    corpus: wnut2017
    tagger: spacy-sm
  fin-spacy-sm:
    corpus: fin
    tagger: spacy-sm
  ncbi_disease-spacy-sm:
    corpus: ncbi_disease
    tagger: spacy-sm
  mit_restaurant-spacy-sm:
    corpus: mit_restaurant
    tagger: spacy-sm
  bc5cdr-spacy-sm:
    corpus: bc5cdr
    tagger: spacy-sm
  wnut2017-minilm:
    corpus: wnut2017
    tagger: minilm
  fin-minilm:
    corpus: fin
    tagger: minilm
  ncbi_disease-minilm:
    corpus: ncbi_disease
    tagger: minilm
  mit_restaurant-minilm:
    corpus: mit_restaurant
    tagger: minilm
  bc5cdr-minilm:
    corpus: bc5cdr
    tagger: minilm
