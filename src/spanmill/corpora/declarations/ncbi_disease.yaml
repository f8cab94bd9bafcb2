title: NCBI Disease
licence: Public domain (US National Library of Medicine)
citation: Doğan, Leaman and Lu (2014), PMID 24393765; converted by Sampo Pyysalo
labels: [Disease]
descriptions:
  Disease: a disease or class of diseases, or its abbreviation, even where it modifies another noun
expected:
  train: {sentences: 5432, tokens: 136086, entities: 5145}
  validation: {sentences: 923, tokens: 23969, entities: 787}
  test: {sentences: 940, tokens: 24497, entities: 960}
files:
- name: train.tsv
  split: train
  sha256: 5f87b0de649eccff21e6d6e49e304aace808056ecae55225ea31602192517be9
  url: https://raw.githubusercontent.com/spyysalo/ncbi-disease/5a266c6fc76fb2b5184cfa397ff0a5ecdb133aec/conll/train.tsv
- name: devel.tsv
  split: validation
  sha256: b4e1e7efcc2a35047bf2f3d281648357470e674f555d4a26a0049ac37d59cc61
  url: https://raw.githubusercontent.com/spyysalo/ncbi-disease/5a266c6fc76fb2b5184cfa397ff0a5ecdb133aec/conll/devel.tsv
- name: test.tsv
  split: test
  sha256: 8f088ce45dc4746592188f9e69de3d89d87f3bb8f0ed8c4a287d018123fa148d
  url: https://raw.githubusercontent.com/spyysalo/ncbi-disease/5a266c6fc76fb2b5184cfa397ff0a5ecdb133aec/conll/test.tsv
