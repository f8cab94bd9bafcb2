title: Three families on five public corpora
corpora: [wnut2017, fin, ncbi_disease, mit_restaurant, bc5cdr]
taggers: [crf, spacy-sm, minilm]
settings:
  spacy-sm: {epochs: 10}
