title: CoNLL-2003
licence: Reuters text, for research under an agreement with NIST; no redistribution
terms: https://trec.nist.gov/data/reuters/reuters.html
citation: Tjong Kim Sang and De Meulder (2003), https://aclanthology.org/W03-0419
labels: [LOC, MISC, ORG, PER]
descriptions:
  LOC: the name of a place, such as a country, city, region or river
  MISC: another name, such as a nationality, language, event or title of a work, or a word derived from a name
  ORG: the name of a company, institution, party or sports team
  PER: the name of a person, without any title
expected:
  train: {sentences: 14041, tokens: 203621, entities: 23499}
  validation: {sentences: 3250, tokens: 51362, entities: 5942}
  test: {sentences: 3453, tokens: 46435, entities: 5648}
files:
- name: train.txt
  split: train
  sha256: 213953b5522fb7924802d883e50f027b2c6ffb5d4d0e63368ed82909f9b60423
- name: dev.txt
  split: validation
  sha256: c02eb19809eafb83998326a0481942eb37d96f31826ae387cfe8773699969f5b
- name: test.txt
  split: test
  sha256: dc4ac7f3d6d01a6bec59261814561da3b287b6b493b97d1f69c580b52ec1831b
hub_files:
- name: train.json
  split: train
  url: https://huggingface.co/datasets/tner/conll2003/resolve/main/dataset/train.json
- name: valid.json
  split: validation
  url: https://huggingface.co/datasets/tner/conll2003/resolve/main/dataset/valid.json
- name: test.json
  split: test
  url: https://huggingface.co/datasets/tner/conll2003/resolve/main/dataset/test.json
- name: label.json
  url: https://huggingface.co/datasets/tner/conll2003/resolve/main/dataset/label.json
