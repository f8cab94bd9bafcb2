title: WikiAnn English
licence: Reported as ODC-By; Wikipedia text
citation: Pan et al. (2017), https://aclanthology.org/P17-1178; split of Rahimi, Li and Cohn (2019)
note: Labelled automatically from links.
labels: [LOC, ORG, PER]
descriptions:
  LOC: the name of a place, such as a country, city, region or river
  ORG: the name of a company, institution, party or sports team
  PER: the name of a person
expected:
  train: {sentences: 20000, tokens: 160394, entities: 27931}
  validation: {sentences: 10000, tokens: 80536, entities: 14146}
  test: {sentences: 10000, tokens: 80326, entities: 13958}
files:
- name: train
  split: train
  sha256: ca569a937f536cfc7e94291fbf631d394ce0c171af4523d96f366a50bd18b388
  url: https://raw.githubusercontent.com/davidsbatista/NER-datasets/db7ff3ca4ba1df39907f8bdc036a556fed5ecde7/WikiANN/en/train
- name: dev
  split: validation
  sha256: e9e42f79be5eba498ac86b7b81612da5ec5ad3d194df25c2e474514434957cf4
  url: https://raw.githubusercontent.com/davidsbatista/NER-datasets/db7ff3ca4ba1df39907f8bdc036a556fed5ecde7/WikiANN/en/dev
- name: test
  split: test
  sha256: 798706360692e56b9ce72fe37033c581cc9801b18f22091100b8266e0dc7fccb
  url: https://raw.githubusercontent.com/davidsbatista/NER-datasets/db7ff3ca4ba1df39907f8bdc036a556fed5ecde7/WikiANN/en/test
