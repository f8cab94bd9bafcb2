title: BC5CDR
licence: Reported as public domain; abstracts under PubMed's terms
citation: Li et al. (2016), doi:10.1093/database/baw068
note: The T-NER edition, which also cuts sentences at decimal points.
labels: [Chemical, Disease]
descriptions:
  Chemical: a drug or other chemical substance, or its abbreviation
  Disease: a disease, symptom or adverse effect, or its abbreviation
expected:
  train: {sentences: 5228, tokens: 109322, entities: 9385}
  validation: {sentences: 5330, tokens: 108958, entities: 9591}
  test: {sentences: 5865, tokens: 116318, entities: 9809}
files:
- name: train.json
  split: train
  sha256: 62fe247960ff1b4270cb71500fb99748aab371c2dce0ef5b048fc44cb0f82ec8
  url: https://raw.githubusercontent.com/wangjiajen/bc5cdr_bert/2a01363afe3e332dd5f521567da20c4870909a0b/dataset/train.json
- name: valid.json
  split: validation
  sha256: d74d511b8708c645c51e98bfd3f191d54ec83a601b3c5dde84a25ad4363f7d8e
  url: https://raw.githubusercontent.com/wangjiajen/bc5cdr_bert/2a01363afe3e332dd5f521567da20c4870909a0b/dataset/valid.json
- name: test.json
  split: test
  sha256: 20a04588b1a67c65203df698709a4384e15dac1597aa1cfb52365e7d0d6708b5
  url: https://raw.githubusercontent.com/wangjiajen/bc5cdr_bert/2a01363afe3e332dd5f521567da20c4870909a0b/dataset/test.json
- name: label.json
  sha256: d1d6998c78bc510b526538212c3b8eee97f1dd45ded428fc1965139c368ed59f
  url: https://raw.githubusercontent.com/wangjiajen/bc5cdr_bert/2a01363afe3e332dd5f521567da20c4870909a0b/dataset/label.json
