title: OntoNotes 5.0
licence: LDC User Agreement (LDC2013T19); no redistribution
terms: https://catalog.ldc.upenn.edu/LDC2013T19
citation: Hovy et al. (2006), https://aclanthology.org/N06-2015; split of Pradhan et al. (2012)
note: The English CoNLL-2012 split without the Bible text, which has no entity labels.
labels: [CARDINAL, DATE, EVENT, FAC, GPE, LANGUAGE, LAW, LOC, MONEY, NORP, ORDINAL, ORG, PERCENT, PERSON,
  PRODUCT, QUANTITY, TIME, WORK_OF_ART]
descriptions:
  CARDINAL: a number that no other type fits
  DATE: a date, age or period of a day or more, absolute or relative
  EVENT: the name of a war, storm, contest or other event
  FAC: the name of a building, airport, road or bridge
  GPE: the name of a country, state or city
  LANGUAGE: the name of a language
  LAW: the name of a law or treaty
  LOC: the name of a place without a government, such as a mountain, sea or region
  MONEY: an amount of money, with its unit
  NORP: a nationality, or a religious or political group, often as an adjective
  ORDINAL: a word for a place in an order, such as first
  ORG: the name of a company, agency, team or other institution
  PERCENT: a percentage, with its sign or word
  PERSON: the name of a real or fictional person, without any title
  PRODUCT: the name of a vehicle, weapon, food or other product
  QUANTITY: a measurement, such as a weight or distance, with its unit
  TIME: a time of day, or a period shorter than a day
  WORK_OF_ART: the title of a book, song, film or other work
expected:
  train: {sentences: 59924, tokens: 1088503, entities: 81829}
  validation: {sentences: 8528, tokens: 147724, entities: 11066}
  test: {sentences: 8262, tokens: 152728, entities: 11257}
files:
- name: train
  split: train
  sha256: ed08fea68244060e30b786272cc6d5f0b9cff14163ba8c662a9cc9096c793469
- name: development
  split: validation
  sha256: 751b09d4eb63385999db966373ec624fa2ec98ec87b59df9262028068a692a28
- name: conll-2012-test
  split: test
  sha256: f5f43fcc9b71ac7d62504d13afd6394b082b7d58df9fc1c5d0bbb7a329fc0f8c
hub_files:
- name: train00.json
  split: train
  url: https://huggingface.co/datasets/tner/ontonotes5/resolve/main/dataset/train00.json
- name: train01.json
  split: train
  url: https://huggingface.co/datasets/tner/ontonotes5/resolve/main/dataset/train01.json
- name: train02.json
  split: train
  url: https://huggingface.co/datasets/tner/ontonotes5/resolve/main/dataset/train02.json
- name: train03.json
  split: train
  url: https://huggingface.co/datasets/tner/ontonotes5/resolve/main/dataset/train03.json
- name: valid.json
  split: validation
  url: https://huggingface.co/datasets/tner/ontonotes5/resolve/main/dataset/valid.json
- name: test.json
  split: test
  url: https://huggingface.co/datasets/tner/ontonotes5/resolve/main/dataset/test.json
- name: label.json
  url: https://huggingface.co/datasets/tner/ontonotes5/resolve/main/dataset/label.json
